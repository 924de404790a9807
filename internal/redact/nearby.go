package redact

import (
	"slices"
	"strings"
)

var (
	token = setOf(capital + small + digits + "+/-_")
	// telling words make a secret of a generated string that soon follows, in whatever syntax.
	telling = []string{
		"key", "token", "secret", "passw", "pwd", "credential", "cookie", "authoriz", `auth"`, `auth\"`,
		"sig=", "signature", "webhook", "hooks.", " -u ", "--user", "mysql",
	}
)

// nearby finds a generated string that starts at i, with a telling word shortly before it.
func nearby(s string, floor, i int) find {
	start := back(s, max(floor, i-3), i, token)
	if start < i && !escape(s, i-2) && strings.Trim(s[start:i], "+/-_") != "" {
		return find{} // it was looked at from its start
	}
	end := skip(s[:min(len(s), i+512)], i, token)
	if end-i < 20 || !generated(s[i:end]) {
		return find{}
	}
	before := strings.ReplaceAll(strings.ToLower(s[max(floor, i-48):i]), `\n`, "\n")
	// In YAML a value may stand on the line below its name.
	if n := strings.LastIndexByte(before, '\n'); n >= 0 {
		lineStart := strings.Trim(before[n:], "\n \t:\"'\\")
		if lineStart != "" && lineStart != "value" {
			before = before[n:]
		}
	}
	if !slices.ContainsFunc(telling, func(word string) bool { return strings.Contains(before, word) }) {
		return find{}
	}
	return find{i, skip(s, end, token), secretMark}
}

// generated reports whether s has 16 letters and digits running that change kind more often than a name does.
func generated(s string) bool {
	run, changes, numeric := 0, 0, false
	for i := range len(s) {
		if !alnum[s[i]] {
			run, changes, numeric = 0, 0, false
			continue
		}
		run++
		if run > 1 {
			digitMeetsLetter := letter[s[i]] != letter[s[i-1]]
			upperAfterLower := s[i-1] >= 'a' && s[i] <= 'Z'
			if digitMeetsLetter || upperAfterLower {
				changes++
			}
			numeric = numeric || digitMeetsLetter
		}
		if run >= 16 && (numeric && changes*4 > run || changes*3 > run) {
			return true
		}
	}
	return false
}

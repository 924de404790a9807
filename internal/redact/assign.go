package redact

import (
	"regexp"
	"strings"
)

var (
	bare      = allBut("\"'`\\,;&")
	userinfo  = allBut("\"'`\\/<>")
	unbroken  = allBut("\"'`\\")
	separator = setOf(" \t=>")
	closers   = setOf("\"'`\\]*")
)

// The endings of names that are given secrets. A password may be a plain word; a key may not.
var (
	passwords = []string{"password", "passwd", "passphrase", "_pass", "_pwd"}
	keys      = []string{
		"secret", "token", "apikey", "api_key", "api-key", "accesskey", "access_key", "access-key",
		"secretkey", "secret_key", "secret-key", "privatekey", "private_key", "accountkey",
		"credential", "credentials", "cookie", "_auth",
	}
)

func endsIn(name string, endings []string) bool {
	for _, e := range endings {
		if n := len(name) - len(e); n >= 0 && name[len(name)-1]|0x20 == e[len(e)-1] && strings.EqualFold(name[n:], e) {
			return true
		}
	}
	return false
}

// assignment finds the value given to a telling name by the = or : at i.
func assignment(s string, i int) find {
	end := back(s, i-8, back(s, i-8, i, blank), closers)
	name := s[back(s, end-16, end, dashed):end]
	password := endsIn(name, passwords)
	vague := !password && !endsIn(name, keys)
	if vague && !endsIn(name, []string{"_key"}) || strings.HasPrefix(s[i:], "==") || strings.HasPrefix(s[i:], "::") {
		return find{}
	}
	from := skip(s, i+1, separator)
	if strings.HasPrefix(s[from:], "** ") { // the name was in bold
		from += 3
	}
	// In an environment file, punctuation is part of the password.
	if password && s[i] == '=' && from == i+1 && name == strings.ToUpper(name) {
		if v := strings.TrimRight(s[from:skip(s, from, unbroken)], ".,;)}"); len(v) >= 4 && !placeholder(v) {
			return find{from, from + len(v), secretMark}
		}
	}
	f := value(s, from, password)
	if f.mark == "" {
		return f
	}
	v := s[f.start:f.end]
	switch {
	case vague && len(v) < 20:
		return find{} // sort_key, cache_key
	case password && f.start == from && (s[i] == ':' || from > i+1) && !random(v) && skip(v, 0, dotted) == len(v):
		// Prose goes on after such a word, and code names a type or a variable with it.
		rest := s[f.end:]
		namedInCode := s[i] == '=' && strings.ContainsAny(v, "._")
		lineGoesOn := rest != "" && rest[0] != '\n' && rest[0] != '\r' && !escape(rest, 0)
		if namedInCode || lineGoesOn {
			return find{}
		}
	}
	return f
}

// flag finds the value that follows an option such as --password.
func flag(s string, i int) find {
	end := skip(s[:min(len(s), i+32)], i, dashed)
	password := endsIn(s[i:end], passwords)
	if !strings.HasPrefix(s[end:], " ") || !password && !endsIn(s[i:end], keys) {
		return find{}
	}
	if f := value(s, end+1, password); f.mark != "" && random(s[f.start:f.end]) {
		return f
	}
	return find{}
}

// value finds the quoted or bare value at i, unless it only stands for a secret.
func value(s string, i int, password bool) find {
	s = s[:min(len(s), i+4096)]
	start := skip(s[:min(len(s), i+4)], i, quotes)
	end := skip(s, start, bare)
	if open := s[i:start]; open != "" {
		if strings.HasSuffix(open, "\\") || len(strings.ReplaceAll(open, "\\", "")) > 1 {
			return find{} // a line break, or an empty string
		}
		if n := strings.Index(s[start:], open); n >= 0 && !strings.Contains(s[start:start+n], "\n") {
			end = start + len(strings.TrimRight(s[start:start+n], "\\"))
		}
	} else {
		end = start + len(strings.TrimRight(s[start:end], ".)}"))
		if strings.ContainsAny(s[start:end], "([") {
			return find{} // code that fetches it
		}
	}
	v := s[start:end]
	if len(v) < 4 || placeholder(v) || !password && (len(v) < 8 || strings.Contains(v, " ") || !random(v)) {
		return find{}
	}
	return find{start, end, secretMark}
}

func placeholder(v string) bool {
	switch strings.ToLower(v) {
	case "null", "none", "true", "false", "string", "required", "optional", "undefined", "password":
		return true
	}
	variable := v[0] == '$' && (v[1] == '{' || v[1] == '(' || strings.ToUpper(v) == v)
	bracketed := strings.ContainsAny(v[:1], "<{[")
	masked := strings.Trim(v, "*.x") == ""
	homePath := strings.HasPrefix(v, "~/") || strings.HasPrefix(v, "/home/") || strings.HasPrefix(v, "/Users/")
	return variable || bracketed || masked || homePath
}

// urlPassword finds the password of scheme://user:password@host, given the scheme's colon.
func urlPassword(s string, i int) find {
	from := i + 3
	if strings.HasPrefix(s[i:], `:\/\/`) {
		from = i + 5
	} else if !strings.HasPrefix(s[i:], "://") {
		return find{}
	}
	authority := s[from:skip(s, from, userinfo)]
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at <= colon+1 || at-colon > 2 && placeholder(authority[colon+1:at]) {
		return find{}
	}
	// The user goes too: it may be an address, or the token itself.
	return find{from, from + at, secretMark}
}

// label matches words and short numbers that are joined by punctuation, as in experiment-2026-03-a.
var label = regexp.MustCompile(`^([a-z]{1,15}|v?[0-9]{1,8})([-_./:]([a-z]{1,15}|v?[0-9]{1,8}))+$`)

// SecretVariable reports whether a variable is given a secret. A name such as CACHE_KEY may be given a label.
func SecretVariable(name, value string) bool {
	isLabel := !endsIn(name, passwords) && !endsIn(name, keys) && label.MatchString(value)
	return Secret(value) || !isLabel && Secret(name+"="+value)
}

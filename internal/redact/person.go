package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	local   = setOf(capital + small + digits + "._%+-")
	slashes = setOf(`/\`)
	account = allBut("/\\\"'`:;,<>|*?()[]{}$=&@")
)

// email finds the address whose @ is at i, starting no earlier than floor.
func email(s string, floor, i int) find {
	start := back(s, floor, i, local)
	// Other scripts may put no space before an address.
	for {
		r, size := utf8.DecodeLastRuneInString(s[floor:start])
		if !unicode.Is(unicode.Latin, r) {
			break
		}
		start = back(s, floor, start-size, local)
	}
	if escape(s, start-1) {
		start++
	}
	domain := strings.TrimRight(s[i+1:skip(s, i+1, dotted)], ".-_")
	dot := strings.LastIndexByte(domain, '.')
	if start >= i || dot < 1 || len(domain)-dot < 3 || skip(domain, dot+1, letter) < len(domain) {
		return find{}
	}
	if s[start:i] == "git" || domain[:dot] == "2x" || domain[:dot] == "3x" {
		return find{} // a remote, or an image
	}
	return find{start, i + 1 + len(domain), emailMark}
}

// home finds the home folder whose first slash is at i.
func home(s string, floor, i int) find {
	from := skip(s[:min(len(s), i+8)], i, slashes)
	if from == len(s) || strings.IndexByte("hUur", s[from]) < 0 {
		return find{}
	}
	end := skip(s, from, alnum)
	start := i
	drive := i-2 >= floor && s[i-1] == ':' && letter[s[i-2]] && (i == 2 || !alnum[s[i-3]] || escape(s, i-4))
	if drive {
		start -= 2
	}
	// A web address or a source tree may have a folder of the same name.
	inside := i > 0 && (alnum[s[i-1]] || s[i-1] == '.') && !escape(s, i-2) && (i < 2 || s[i-2] != '-')
	closingTag := i > 0 && s[i-1] == '<'
	nameGoesOn := end < len(s) && dashed[s[end]]
	switch folder := s[from:end]; {
	case folder == "root" && !inside && s[from-1] == '/' && !closingTag && !nameGoesOn:
		return find{i, end, homeMark}
	case folder == "users" && drive:
	case (folder == "home" || folder == "Users") && (!inside || mounted(s[:i])):
	default:
		return find{}
	}
	name := skip(s, end, slashes)
	stop := name + len(strings.TrimRight(s[name:skip(s, name, account)], "."))
	if name == end || stop == name || s[from-1] != s[name-1] {
		return find{}
	}
	// On Windows an account's name may have a space in it.
	if strings.HasPrefix(s[stop:], " ") && (drive || inside) {
		if more := skip(s, stop+1, account); more > stop+1 && more < len(s) && s[more] == s[end] {
			stop = more
		}
	}
	return find{start, stop, homeMark}
}

// mounted reports whether a path ends in a folder under which systems keep
// their homes, or in one letter: a drive, or a diff's side.
func mounted(path string) bool {
	tail := path[max(0, len(path)-48):]
	homes := []string{"/var", "/usr", "/export", "mnt", "/data", "/nfs", "/file", "/host", "/localhost"}
	oneLetter := len(tail)-back(tail, 0, len(tail), dotted) == 1
	return endsIn(tail, homes) || oneLetter || strings.Contains(tail, "/Volumes/") || strings.Contains(tail, `\wsl`)
}

// dashedHome finds a home folder in a path whose slashes became dashes, as in the names of
// Claude Code's project folders. A dash in the account's own name cannot be told from a slash.
func dashedHome(s string, i int) find {
	for _, folder := range [...]string{"-home-", "-Users-"} {
		if !strings.HasPrefix(s[i:], folder) {
			continue
		}
		inside := i > 0 && dashed[s[i-1]] && !escape(s, i-2)
		drive := folder == "-Users-" && i > 1 && (s[i-1] == '-' || s[i-2] == '-')
		if end := skip(s, i+len(folder), alnum); end > i+len(folder) && (!inside || drive) {
			return find{i, end, homeMark}
		}
	}
	return find{}
}

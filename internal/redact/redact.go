// Package redact takes keys, tokens, passwords, e-mail addresses and home paths out of text.
//
// It goes by shape, so it misses a secret that has no known prefix and no telling name beside it.
// It uses no regular expression, since gigabytes go through it.
package redact

import "strings"

// What stands in the place of what was taken out.
const (
	secretMark = "[secret]"
	emailMark  = "[email]"
	homeMark   = "~"
)

// Text returns s without its keys, tokens, private keys, passwords, e-mail addresses and home
// paths. It also finds them in coloured, JSON-escaped and URL-escaped text.
func Text(s string) string {
	s, _ = redact(s)
	return s
}

// Secret reports whether s holds a key, a token, a password or a private key.
func Secret(s string) bool {
	_, secret := redact(s)
	return secret
}

// redact reads escapes as written first, since a password may hold what looks like one.
func redact(s string) (out string, secret bool) {
	out, secret = strike(s, viewOf(s, "\x1b\\", colour))
	if !strings.Contains(out, "%") && !strings.Contains(out, `\u`) {
		return out, secret
	}
	v := viewOf(out, "\x1b\\%", escaped)
	if v.shifts == nil {
		return out, secret
	}
	out, more := strike(out, v)
	return out, secret || more
}

// strike replaces in s what is found in a view of it.
func strike(s string, v view) (_ string, secret bool) {
	var out strings.Builder
	done := 0
	for f := next(v.text, 0); f.mark != ""; f = next(v.text, f.end) {
		if done == 0 {
			out.Grow(len(s))
		}
		out.WriteString(s[done:v.origin(f.start)])
		out.WriteString(f.mark)
		done, secret = v.origin(f.end), secret || f.mark == secretMark
	}
	if done == 0 {
		return s, false
	}
	out.WriteString(s[done:])
	return out.String(), secret
}

// A find is a span to replace with a mark. Without a mark, nothing was found.
type find struct {
	start, end int
	mark       string
}

// next returns the first find that starts at or after from.
func next(s string, from int) find {
	for i := from; i < len(s); i++ {
		var f find
		switch c := s[i]; {
		case alnum[c]:
			f = word(s, i)
			if f.mark == "" {
				f = nearby(s, from, i)
			}
			i = skip(s, i, alnum) - 1
		case c == '=' || c == ':':
			f = urlPassword(s, i)
			if f.mark == "" {
				f = assignment(s, i)
			}
		case c == '@':
			f = email(s, from, i)
		case c == '-':
			f = privateKey(s, i)
			if f.mark == "" {
				f = dashedHome(s, i)
			}
		case c == '/' || c == '\\':
			f = home(s, from, i)
			if f.mark == "" && escape(s, i) {
				i++ // the n of \n is no part of the word that follows
			}
		}
		if f.mark != "" {
			return f
		}
	}
	return find{}
}

// escape reports whether JSON's way of writing a line break or a tab starts at i.
func escape(s string, i int) bool {
	return i >= 0 && i+1 < len(s) && s[i] == '\\' && (s[i+1] == 'n' || s[i+1] == 'r' || s[i+1] == 't')
}

// A set says which bytes belong to it.
type set = *[256]bool

const (
	digits  = "0123456789"
	capital = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	small   = "abcdefghijklmnopqrstuvwxyz"
)

var (
	letter = setOf(capital + small)
	alnum  = setOf(capital + small + digits)
	dashed = setOf(capital + small + digits + "-_")
	dotted = setOf(capital + small + digits + "-_.")
	blank  = setOf(" \t")
	quotes = setOf("\"'`\\")
)

func setOf(members string) set {
	var in [256]bool
	for i := range len(members) {
		in[members[i]] = true
	}
	return &in
}

// allBut is the set of the bytes that are neither white space, controls nor among those given.
func allBut(others string) set {
	in := setOf(others)
	for c := range in {
		in[c] = !in[c] && c > ' '
	}
	return in
}

// skip returns the end of the run of members that starts at i.
func skip(s string, i int, in set) int {
	for i < len(s) && in[s[i]] {
		i++
	}
	return i
}

// back returns the start of the run of members that ends at i, going no further than floor.
func back(s string, floor, i int, in set) int {
	for i > max(floor, 0) && in[s[i-1]] {
		i--
	}
	return i
}

package redact

import (
	"strconv"
	"strings"
)

// A view is a text without the codes that could hide a secret's shape.
type view struct {
	text   string
	shifts []shift
}

// A shift says that from a place in the view on, the original is so many bytes ahead.
type shift struct{ at, ahead int }

// A decoder gives the length of the code that s starts with, or 0, and what stands for it.
type decoder func(s string) (size int, meaning string)

// viewOf decodes the codes that begin with one of leads.
func viewOf(s, leads string, decode decoder) (v view) {
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); i++ {
		n := strings.IndexAny(s[i:], leads)
		if n < 0 {
			break
		}
		i += n
		if size, meaning := decode(s[i:]); size > 0 {
			out.WriteString(s[done:i])
			out.WriteString(meaning)
			done = i + size
			v.shifts = append(v.shifts, shift{out.Len(), done - out.Len()})
			i = done - 1
		}
	}
	v.text = s
	if done > 0 {
		v.text = out.String() + s[done:]
	}
	return v
}

// origin is the place in the original of one in the view. It must be asked in rising order.
func (v *view) origin(at int) int {
	for len(v.shifts) > 1 && v.shifts[1].at <= at {
		v.shifts = v.shifts[1:]
	}
	if len(v.shifts) > 0 && v.shifts[0].at <= at {
		return at + v.shifts[0].ahead
	}
	return at
}

var parameters = setOf(digits + ";?")

// colour decodes a terminal's control sequence, raw or in JSON, as nothing.
func colour(s string) (size int, meaning string) {
	for _, lead := range [...]string{"\x1b[", `\u001b[`, `\u001B[`} {
		if !strings.HasPrefix(s, lead) {
			continue
		}
		if end := skip(s[:min(len(s), 64)], len(lead), parameters); end < len(s) && letter[s[end]] {
			return end + 1, ""
		}
	}
	return 0, ""
}

// escaped also decodes a URL's %XX and JSON's \uXXXX.
func escaped(s string) (size int, meaning string) {
	size, _ = colour(s)
	if size > 0 {
		return size, ""
	}
	var hex string
	switch {
	case s[0] == '%' && len(s) >= 3:
		size, hex = 3, s[1:3]
	case strings.HasPrefix(s, `\u`) && len(s) >= 6:
		size, hex = 6, s[2:6]
	}
	if hex == "" || skip(hex, 0, hexadecimal) < len(hex) {
		return 0, ""
	}
	code, _ := strconv.ParseUint(hex, 16, 16) // it is all digits
	return size, string(rune(code))
}

var hexadecimal = setOf(digits + "abcdefABCDEF")

package text

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/kballard/go-shellquote"
	"github.com/rivo/uniseg"
)

// Closest returns the choice that word is most likely a slip for, or "".
func Closest(word string, choices []string) string {
	if len(word) > 200 {
		return ""
	}
	best, least := "", max(2, len(word)/3)+1
	for _, c := range choices {
		d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(c))
		if d < least && d < len(word) {
			best, least = c, d
		}
	}
	return best
}

// Suggest is the hint for a word that is not among the choices.
func Suggest(word string, choices []string) string {
	if near := Closest(word, choices); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "the choices are " + List(choices, 30)
}

// List joins at most n items and counts the rest.
func List(items []string, n int) string {
	if len(items) <= n {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:n], ", "), len(items)-n)
}

// AppendNew appends each of the items that a list does not hold yet.
func AppendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Count is "1 cell" or "2 cells".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Squeeze puts a text on one line with single spaces.
func Squeeze(s string) string {
	otherSpace := func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }
	if !strings.ContainsFunc(s, otherSpace) && !strings.Contains(s, "  ") {
		return strings.Trim(s, " ")
	}
	return strings.Join(strings.Fields(s), " ")
}

// Head is the first n characters of a text, on one line.
func Head(s string, n int) string {
	r := []rune(Squeeze(s[:min(len(s), 16*n)]))
	if len(r) <= n {
		return string(r)
	}
	return string(r[:n]) + "…"
}

// Prefix is the whole characters in the first n bytes of a text.
func Prefix(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Tail is the last n characters of a text, on one line.
func Tail(s string, n int) string {
	r := []rune(Squeeze(s[max(0, len(s)-16*n):]))
	if len(r) <= n {
		return string(r)
	}
	return "…" + string(r[len(r)-n:])
}

// Excerpt quotes both ends of a text, since answers tend to come last.
func Excerpt(s string) string {
	if len(s) <= 240 {
		return strconv.Quote(s)
	}
	return strconv.Quote(Head(s, 110) + " " + Tail(s, 110))
}

// Obeyed reports whether a terminal would act on a character, other than to break a line or tab.
func Obeyed(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Inert replaces the characters that a terminal would obey.
func Inert(s string) string {
	return strings.Map(func(r rune) rune {
		if Obeyed(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// InertJSON escapes the characters that a terminal would obey, some of which JSON leaves as they are.
func InertJSON(data []byte) []byte {
	safe := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if Obeyed(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe
}

// Width is how many columns a line takes once it is inert, in a font of fixed width.
func Width(s string) int { return uniseg.StringWidth(Inert(s)) }

// NoFormula keeps a spreadsheet from taking a text for a formula.
func NoFormula(s string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(s, " \t\r\n"))
	if strings.ContainsRune("=+-@＝＋－＠", first) {
		return "'" + s
	}
	return s
}

// Path spells a path from the working folder, unless that takes a long climb.
func Path(path string) string {
	cwd, err := os.Getwd()
	if err != nil || !filepath.IsAbs(path) {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(cwd); err == nil {
		cwd = resolved
	}
	rel, err := filepath.Rel(cwd, path)
	if err != nil || strings.Count(rel, "..") > 2 {
		return path
	}
	return rel
}

// Command is a masterwork command that can be pasted into a shell.
func Command(args ...string) string { return "masterwork " + shellquote.Join(args...) }

// Number spells a measurement with three decimals, or three digits if it is small.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case size < 1e-10:
		return "0.000"
	case size >= 100:
		return strconv.FormatFloat(x, 'f', 1, 64)
	case size < 0.001:
		return strconv.FormatFloat(x, 'f', 2-int(math.Floor(math.Log10(size))), 64)
	}
	return strconv.FormatFloat(x, 'f', 3, 64)
}

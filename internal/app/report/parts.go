package report

import (
	"bytes"
	_ "embed" // the parts and their style
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/verdict"
)

var (
	//go:embed parts.html
	partsHTML string

	// Style is the style sheet of the [Parts].
	//
	//go:embed page.css
	Style string
)

// Parts returns the templates that a report and the viewer share, for a page to be parsed into.
func Parts() *template.Template {
	parts := template.New("parts").Funcs(template.FuncMap{
		"value":        conclude.Value,
		"estimate":     conclude.Estimate,
		"interval":     conclude.Interval,
		"asks":         asks,
		"band":         band,
		"dollars":      dollars,
		"tally":        tally,
		"stamped":      stamped,
		"meaning":      stamp.Meaning,
		"tone":         Tone,
		"measured":     display.Measured,
		"joinAttempts": display.JoinAttempts,
		"hasStamps":    hasStamps,
		"join":         strings.Join,
		"hasPrefix":    strings.HasPrefix,
		"lines":        func(s string) []string { return strings.Split(s, "\n") },
	})
	return template.Must(parts.Parse(partsHTML)).New("page")
}

// WithoutBidi replaces each character that would set the text after it backwards, so that 30 reads 03.
func WithoutBidi(page []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, page)
}

func hasStamps(t display.Table) bool {
	return slices.ContainsFunc(t.Lines, func(l display.Line) bool { return len(l.Stamps) > 0 })
}

// Tone is a verdict's colour. Only a real acceptance is green.
func Tone(v verdict.Verdict, stamps []string) string {
	switch {
	case v == verdict.Accepted && !simulated(stamps):
		return "pass"
	case v == verdict.Rejected:
		return "fail"
	case v == verdict.Unresolved, v == verdict.NeedsSignature, v.Held():
		return "wait"
	case strings.HasSuffix(string(v), notUpheld), strings.HasSuffix(string(v), notInLedger):
		return "wait"
	}
	return "plain"
}

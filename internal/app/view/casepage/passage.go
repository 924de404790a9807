package casepage

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/app/view/worddiff"
	"github.com/masterwork/masterwork/internal/text"
)

// Limits in bytes, which keep a page quick to open however much was said.
const (
	longestReply = worddiff.Longest
	longestText  = 8_000
	shortestText = 200     // no step is cut below this, whatever the total
	allSteps     = 500_000 // of one cell
	longestOpen  = 1_500   // a longer text is folded, or scrolls
)

// A passage is a text, or its two ends, since answers tend to come last.
type passage struct {
	Head string
	// Cut says how much is left out, and Whole may lead to all of it.
	Cut, Whole string
	Tail       string
}

// shorten cuts a text to about so many bytes, between characters.
func shorten(s string, most int, whole string) passage {
	if len(s) <= most+most/4 { // a little more is better than a link to it
		return passage{Head: s}
	}
	head := text.Prefix(s, most/2)
	start := len(s) - most/2
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return passage{Head: head, Cut: spellSize(int64(start - len(head))), Whole: whole, Tail: s[start:]}
}

// Long reports whether the passage would push what follows it out of sight.
func (p passage) Long() bool { return isLong(p.Head) || p.Cut != "" }

func isLong(s string) bool {
	const mostLines = 24
	return len(s) > longestOpen || strings.Count(s, "\n") > mostLines
}

// gist is the start of a text, on one line.
func gist(s string) string {
	const length = 120
	return text.Head(text.Squeeze(text.Prefix(s, 8*length)), length)
}

func spellSize(bytes int64) string {
	switch {
	case bytes >= 1_000_000:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1_000:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return text.Count(int(bytes), "byte")
}

package answer

import (
	"math/big"
	"regexp"
	"strings"
)

var (
	// finalAnswer is how a worked answer marks its end.
	finalAnswer = regexp.MustCompile(`(?i)(?:####|\banswer(?: is:?|:))([^\n#]*)$`)
	// foreignNumber is one number with a decimal comma or with spaced groups.
	foreignNumber = regexp.MustCompile(`^[-−]?(?:[\d.]+,(?:\d{1,2}|\d{4,})|0,\d+|` +
		`\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}|` +
		`\d{1,3}(?:[ '’\x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?)$`)
)

// Expected returns the number that a case expects. Its text holds one number and no other,
// unless it marks one as its answer: with \boxed{}, or with "####" or "answer is" on its last line.
func Expected(s string) *big.Rat {
	s = strings.TrimSpace(s)
	if strings.Trim(s, "0123456789") == "" {
		return lastPlainInteger(s)
	}
	if b, found := lastBox(s); found {
		return boxedNumber(b)
	}
	if marked := finalAnswer.FindStringSubmatch(s[strings.LastIndex(s, "\n")+1:]); marked != nil {
		s = marked[1]
	}
	if IsForeign(s) || len(s) > longest || len(literalsIn(plain(s))) != 1 {
		return nil
	}
	return formula(s)
}

// IsForeign reports whether a text is a number as other countries write one, such as 3,5 or 1 234.
func IsForeign(s string) bool { return foreignNumber.MatchString(strings.TrimSpace(s)) }

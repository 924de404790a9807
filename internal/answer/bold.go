package answer

import (
	"math/big"
	"regexp"
	"strings"
)

// A reply that marks no answer often puts it in bold. It may put headings and earlier results in bold too.

var (
	// boldText has one group, which is the text between the stars. 2**3 is a power, and opens none.
	boldText = regexp.MustCompile(`(?:^|[^\d)])\*\*([^*\s][^*\n]*)\*\*`)
	// heading is bold text whose number only counts the steps, or that is a label.
	heading = regexp.MustCompile(`^\d+[.)](?: |$)|:$`)
	// givesAnother is a text whose own last number is in bold, or stands under the heading "Answer".
	givesAnother = regexp.MustCompile(`(?i)\*\*[^*\n]*\d[^*\d\n]*\*\*\D*$|\banswer\**\n`)
)

// inBold returns the numbers that begin a stretch of bold, and what follows the last.
func inBold(s string) (values []*big.Rat, rest string) {
	for _, match := range boldText.FindAllStringSubmatchIndex(s, -1) {
		stressed := s[match[2]:match[3]]
		value := formula(stressed)
		if value != nil && valueFirst.MatchString(stressed) && !heading.MatchString(stressed) {
			values = append(values, value)
			rest = s[match[1]:]
		}
	}
	return values, rest
}

// stressesAnother reports whether a reply's last number in bold may be its answer, in place of this one at its end.
func stressesAnother(reply string, value *big.Rat) bool {
	if !strings.Contains(reply, "**") {
		return false
	}
	stressed, rest := inBold(lastBytes(reply, longest))
	if len(stressed) == 0 {
		return false
	}
	return stressed[len(stressed)-1].Cmp(value) != 0 && !givesAnother.MatchString(rest)
}

package answer

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

var (
	// concluded ends words that work an answer out, as "3 more than 15, so 18" does.
	concluded = regexp.MustCompile(`\b(?:so|that is|or|we get|giving) [^ ]*\d[^ ]*$`)
	// mindChange is a word after which an earlier answer may no longer stand.
	// The "No," after a colon only rules out an item of a list.
	mindChange = regexp.MustCompile(`(?i)` + anyOf(
		`\b(?:wait[,.!…]|actually(?:,| no\b)|correction\b|oops|on second thought|on reflection)`,
		`(?:^|\n|[^:] )[*(]*no,`,
		`\b(?:let me re(?:consider|calculate|do|think)|i made an? (?:mistake|error))`,
		`\bthat(?:'s| is) (?:wrong|not right|incorrect)`,
	))
)

// number reads a marked answer, as in "Answer: 8".
// The value is nil if that has several numbers, or if what follows puts it in doubt.
func (m mark) number() (value *big.Rat, found bool) {
	if m.stated == "" {
		return nil, false
	}
	value = formula(m.stated)
	if value == nil && len(literalsIn(plain(firstBytes(m.stated, longest)))) < 2 {
		return nil, false
	}
	if value == nil {
		value = oneOfSeveral(m.stated)
	}
	if m.mayBeFirstStep() {
		if value == nil || !endsParagraph.MatchString(m.rest) {
			return nil, false
		}
		// A paragraph of its own could be the answer or a step, so the working must end in it too.
		last := numberAtEnd(m.rest)
		if last == nil || last.Cmp(value) != 0 {
			return nil, true
		}
	}
	if changesMind(m.rest) {
		return nil, true
	}
	return value, true
}

var (
	// assignment is "x = 5", with no calculation.
	assignment = regexp.MustCompile(`^[^\pL\d]*\pL *=[^=]*$`)
	// working is a text that calculates or concludes a number.
	working = regexp.MustCompile(`(?i)(?:=|\b(?:so|thus|therefore|hence|in total)\b)[^\n]*\d`)
	// justification gives the reason for an answer, or checks it.
	justification = regexp.MustCompile(`(?i)` + anyOf(
		`^,? (?:because|since|as)\b[^\n]*\s*$`,
		`\b(?:check|verif|substituting back|explanation|reasoning|breakdown|solution\**:|here(?:'s| is) how|note\b)`,
	))
	endsParagraph = regexp.MustCompile(`^[.!* ]*\n\s*\n`)
)

// mayBeFirstStep reports whether the words after "Answer:" may only begin the working, as in
// "Answer: She has 9 eggs. So she makes $18."
func (m mark) mayBeFirstStep() bool {
	stated, rest := firstBytes(m.stated, longest), firstBytes(m.rest, longest)
	if !m.isLabel || !working.MatchString(rest) || justification.MatchString(rest) {
		return false
	}
	onlyValue := (valueFirst.MatchString(stated) || assignment.MatchString(stated)) && formula(stated) != nil
	stressed, _ := inBold(stated)
	stressedLater, _ := inBold(rest)
	standsOut := len(stressed) > 0 && len(stressedLater) == 0
	return !onlyValue && !standsOut
}

// oneOfSeveral picks the answer from a sentence with several numbers, or is nil.
func oneOfSeveral(stated string) *big.Rat {
	stressed, _ := inBold(firstBytes(stated, longest))
	if len(stressed) == 1 && isAmong(stressed[0], stated) {
		return stressed[0]
	}
	if concluded.MatchString(lastBytes(stated, reach)) {
		return numberAtEnd(stated)
	}
	return nil
}

// leavesStanding reports whether the text after a box neither takes its value back nor marks another.
func leavesStanding(after string, boxed *big.Rat) bool {
	m := lastMark(after)
	later, found := m.number()
	switch {
	case changesMind(after):
		return false
	case !found:
		return true
	case later != nil:
		return later.Cmp(boxed) == 0
	}
	return isAmong(boxed, m.stated) && !saysWrong.MatchString(m.stated)
}

// changesMind reports whether the text after an answer takes it back, and goes on to some number.
func changesMind(rest string) bool {
	last := strings.LastIndexFunc(firstBytes(rest, markReach), unicode.IsDigit)
	return last >= 0 && mindChange.MatchString(rest[:last])
}

package answer

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// reach is how many bytes are read before a reply's last digit, since a reply may be megabytes long.
	reach = 160
	// longest is the most bytes of a text that is all answer.
	longest = 1024
)

// Number returns the number that a reply gives: that in its last \boxed{}, or else its last.
// It is nil if there is none, or if that is only a part of something, as in 3:45 and 2\sqrt{3}.
func Number(reply string) *big.Rat {
	if b, found := lastBox(reply); found {
		return boxedNumber(b)
	}
	if value := lastPlainInteger(reply); value != nil {
		return value
	}
	last := strings.LastIndexFunc(reply, unicode.IsNumber)
	if last < 0 {
		return nil
	}
	near := reply[max(0, last-reach):min(len(reply), last+2*contextReach)]
	if last > reach {
		// The cut may fall inside a number. With a digit and a comma before it, what is left of that is not read.
		near = "0," + near
	}
	return lastNumber(plain(near))
}

// safeWords may stand before a number and leave it as it is.
var safeWords = []string{"is", "=", "####", "Answer:", "answer:"}

// lastPlainInteger spares most replies the patterns. It is nil unless the reply ends as "is 18." does.
func lastPlainInteger(reply string) *big.Rat {
	reply = strings.TrimRight(reply, ".\n")
	before := strings.TrimRight(reply, "0123456789")
	digits := reply[len(before):]
	lead, spaced := strings.CutSuffix(before, " ")
	lastWord := lead[strings.LastIndexAny(lead, " \n")+1:]
	isSafe := before == "" || spaced && slices.Contains(safeWords, lastWord)
	if digits == "" || len(digits) > longest || !isSafe {
		return nil
	}
	value, _ := new(big.Rat).SetString(digits)
	return value
}

// literalsIn finds the start and the end of each number in a plain text, less the digits of names.
func literalsIn(s string) (spans [][]int) {
	for _, span := range literal.FindAllStringIndex(s, -1) {
		before := s[:span[0]]
		switch {
		case s[span[0]] == '.' && endsSentence.MatchString(lastBytes(before, 1)):
			spans = append(spans, []int{span[0] + 1, span[1]})
		case !isPartOfName(before):
			spans = append(spans, span)
		}
	}
	return spans
}

// endsSentence comes before a point that is not a number's, as in "so...5" and "No.5".
var endsSentence = regexp.MustCompile(`[.a-zA-Z]`)

func lastNumber(s string) *big.Rat {
	spans := literalsIn(s)
	if len(spans) == 0 {
		return nil
	}
	start, end := spans[len(spans)-1][0], spans[len(spans)-1][1]
	before, negative := cutSign(s[:start])
	value := valueOf(s[start:end])
	if value == nil || !standsAlone(before, s[start:end], s[end:], negative) {
		return nil
	}
	if negative {
		value.Neg(value)
	}
	// "1/2 or 0.5" is one answer, and "3 or 4" is none.
	if alternative.MatchString(lastBytes(before, contextReach)) {
		other := lastNumber(before[:strings.LastIndex(before, " or")])
		if other == nil || other.Cmp(value) != 0 {
			return nil
		}
	}
	return value
}

// moreThanNumber matches what a formula may hold beside its one number and be another value, as 5! and 2 n are.
var moreThanNumber = regexp.MustCompile(`[!\\^√∞]|0[}$]* *` + notUnit + `\b`)

// formula reads a text that is all answer: one number, perhaps with a unit or after "x =".
func formula(s string) *big.Rat {
	if len(s) > longest {
		return nil
	}
	s = plain(s)
	equals := strings.LastIndex(s, "=")
	named, value := s[:equals+1], s[equals+1:]
	isInequality := strings.ContainsAny(named, "<>")
	givesSeveral := strings.Count(named, "=") > 1 && (strings.ContainsAny(named, ",;") || strings.Contains(named, "or"))
	hasMore := moreThanNumber.MatchString(literal.ReplaceAllString(value, "0"))
	if len(literalsIn(value)) != 1 || isInequality || givesSeveral || hasMore {
		return nil
	}
	return lastNumber("= " + value)
}

// boxedNumber puts the box's value in its place, since what is outside may still bear on it, as in \boxed{2}\pi.
func boxedNumber(b box) *big.Rat {
	value := formula(b.inside)
	if value == nil || !b.closed {
		return nil
	}
	before, after := plain(lastBytes(b.before, 2*contextReach)), plain(firstBytes(b.after, 2*contextReach))
	// Numbers after the box are not the answer, but an operator between them and it still counts.
	if digit := strings.IndexFunc(after, unicode.IsDigit); digit >= 0 {
		after = after[:digit] + "x"
	}
	return lastNumber(before + wrap + value.String() + wrap + after)
}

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
	if !strings.Contains(s, " ") {
		if value := lastPlainInteger(s); value != nil {
			return value
		}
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

// Spell writes a number for a person: as a decimal if that is exact, or else as a fraction.
func Spell(x *big.Rat) string {
	if digits, exact := x.FloatPrec(); exact {
		return x.FloatString(digits)
	}
	return x.String()
}

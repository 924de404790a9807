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

// Number returns the number that a reply gives: the last that it boxes or marks as its answer, or else its last.
// It is nil if there is none, or if that is only a part of something, as in 3:45 and 2\sqrt{3}.
func Number(reply string) *big.Rat {
	b, boxed := lastBox(reply)
	if !boxed {
		if value, found := lastMark(reply).number(); found {
			return value
		}
		value := numberAtEnd(reply)
		if value != nil && stressesAnother(reply, value) {
			return nil
		}
		return value
	}
	value := boxedNumber(b)
	if value == nil || !leavesStanding(b.after, value) {
		return nil
	}
	return value
}

func numberAtEnd(reply string) *big.Rat {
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
var safeWords = []string{"is", "####", "Answer:", "answer:"}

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
	return numberAt(s, spans[len(spans)-1])
}

// isAmong reports whether a value is one of a sentence's numbers, of which none is a part or a hedge.
func isAmong(value *big.Rat, sentence string) (found bool) {
	s := plain(strings.ReplaceAll(firstBytes(sentence, longest), "**", ""))
	for _, span := range literalsIn(s) {
		other := numberAt(s, span)
		if other == nil {
			return false
		}
		found = found || other.Cmp(value) == 0
	}
	return found
}

// numberAt reads one of the [literalsIn] a plain text. It is nil unless that is a whole value.
func numberAt(s string, span []int) *big.Rat {
	start, end := span[0], span[1]
	before, negative := cutSign(s[:start])
	value := valueOf(s[start:end])
	if value == nil || !standsAlone(before, s[start:end], s[end:], negative) {
		return nil
	}
	if negative {
		value.Neg(value)
	}
	// "1/2 or 0.5" is one answer, and "3 or 4" is none.
	if isAlternative(before, s[end:]) {
		other := lastNumber(before[:strings.LastIndex(before, " or")])
		if other == nil || other.Cmp(value) != 0 {
			return nil
		}
	}
	return value
}

// Spell writes a number for a person: as a decimal if that is exact, or else as a fraction.
func Spell(x *big.Rat) string {
	if digits, exact := x.FloatPrec(); exact {
		return x.FloatString(digits)
	}
	return x.String()
}

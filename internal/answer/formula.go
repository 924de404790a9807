package answer

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

var (
	// moreThanNumber matches what makes a formula with one number another value. That number stands as 0 here.
	moreThanNumber = regexp.MustCompile(anyOf(
		`[!\\^√∞]`, // 5! and \pi
		`0[}$ ]*(?:`+notUnit+`|[xyz]{2,3})\b`, // 2 n and 2 xy
		`0[}$ ]*[-+][$ ]*\pL`,                 // 2 - m
	))
	// equation matches a left side that does not merely name the value, as "x" and "f(2)" do, or work it out.
	equation = regexp.MustCompile(anyOf(
		`[<>!]`,
		`^[^=]*(?:\d[a-z]\b|\b[a-z] *[-+^]|[-+] *[a-z]\b)[^=]*=$`, // 2x + y =
		`=.*(?:[,;]|\bor\b).*=`,                                   // x = 3, y =
	))
	approximately = regexp.MustCompile(`\\approx|≈`)
)

// formula reads a text that is all answer: one number, perhaps with a unit or after "x =".
func formula(s string) *big.Rat {
	if len(s) > longest {
		return nil
	}
	if strings.Trim(s, "0123456789") == "" {
		return lastPlainInteger(s)
	}
	// The value of "1/3 ≈ 0.33" is the exact one.
	if sides := approximately.Split(s, 2); len(sides) == 2 {
		if exact := formula(sides[0]); exact != nil {
			return exact
		}
	}
	s = plain(s)
	equals := strings.LastIndex(s, "=")
	left, right := s[:equals+1], s[equals+1:]
	hasMore := moreThanNumber.MatchString(literal.ReplaceAllString(right, "0"))
	if len(literalsIn(right)) != 1 || hasMore || equation.MatchString(left) {
		return nil
	}
	return lastNumber("= " + right)
}

// bearsOnBox ends a text that makes the box after it a part of something, or one of several.
var bearsOnBox = regexp.MustCompile(anyOf(
	`(?:[-+×÷/^√±≠≤≥<]|\d|`+commands+`\{?)[$]*`,
	`[+×÷/±≠≤≥<][$ ]*`,
	`(?:[$],|\bor|[$] and|\bnot)[$ ]*(?:\pL ?=[$ ]*)?`,
) + `$`)

// boxedNumber puts the box's value in its place, since what is outside may still bear on it, as in \boxed{2}\pi.
func boxedNumber(b box) *big.Rat {
	value := formula(b.inside)
	if value == nil || !b.closed {
		return nil
	}
	before, after := plain(lastBytes(b.before, 2*contextReach)), plain(firstBytes(b.after, 2*contextReach))
	followsBox := strings.Contains(lastBytes(b.before, contextReach), `\boxed`)
	isPunctuation := strings.HasSuffix(strings.TrimRight(before, "$ "), ",") && !followsBox
	if isPunctuation || !bearsOnBox.MatchString(before) {
		before = ""
	}
	// Numbers after the box are not the answer, but an operator between them and it still counts.
	if digit := strings.IndexFunc(after, unicode.IsDigit); digit >= 0 {
		after = after[:digit] + "x"
	}
	return lastNumber(before + wrap + value.String() + wrap + after)
}

package recorded

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

var scoreWords = map[string]float64{
	"true": 1, "yes": 1, "pass": 1, "passed": 1, "correct": 1,
	"false": 0, "no": 0, "fail": 0, "failed": 0, "incorrect": 0,
}

// blanks are how R, pandas, SQL and spreadsheets write an absent value.
var blanks = map[string]bool{"": true, "na": true, "n/a": true, "#n/a": true, "nan": true, "null": true}

var (
	plainNumber  = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$`)
	decimalComma = regexp.MustCompile(`^[+-]?\d+,\d+(e[+-]?\d+)?$`)
	// oneGroup is a thousand and more in one country, and a fraction in the next.
	oneGroup     = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}[.,]\d{3}$`)
	commaGroups  = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	pointGroups  = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
	spacedGroups = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([ ']\d{3})+([.,]\d+)?$`)
	typography   = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2019", "'")
	groupSpaces  = strings.NewReplacer(" ", "", "'", "")
)

// tidy spells a value in lower case, and with the plain forms of digits, signs and spaces.
func tidy(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		s = typography.Replace(width.Fold.String(s))
	}
	return strings.ToLower(strings.TrimSpace(s))
}

func isBlank(value any) bool {
	s, isText := value.(string)
	return value == nil || isText && blanks[tidy(s)]
}

// score puts a value in a cell, unless it is blank.
func (c *Cell) score(place, axis string, value any) error {
	if isBlank(value) {
		return nil
	}
	if x, known := number(value); known {
		c.Reported[axis] = x
		return nil
	}
	if s := tidy(spell(value)); oneGroup.MatchString(s) {
		return ambiguous(place, axis, s)
	}
	return fault.At(place, "%s is %q, which is not a score that masterwork knows", axis, text.Head(spell(value), 60)).
		Hint("write a number, true or false, or leave it blank if it is missing; if this is not a score, " +
			"choose another with --scorer")
}

func ambiguous(place, axis, value string) error {
	const why = "the mark may be a decimal or a thousands separator"
	return fault.At(place, "%s is %q, which is ambiguous: %s", axis, value, why).
		Hint("write numbers with a decimal point and no thousands separator")
}

// number reads a value that can mean only one thing.
func number(value any) (float64, bool) {
	switch v := value.(type) {
	case bool:
		return scoreWords[strconv.FormatBool(v)], true
	case float64:
		return v, math.Abs(v) < largest
	case json.Number:
		return finite(string(v))
	case string:
		s := tidy(v)
		if x, known := scoreWords[s]; known {
			return x, true
		}
		if digits, percent := strings.CutSuffix(s, "%"); percent {
			x, known := written(strings.TrimSpace(digits))
			return x / 100, known
		}
		return written(s)
	}
	return 0, false
}

// onlyDigitsAndPoints is true of most numbers, and much quicker to ask than a pattern.
func onlyDigitsAndPoints(s string) bool { return strings.Trim(s, "0123456789.") == "" }

// written reads a number as any country writes it.
func written(s string) (float64, bool) {
	if onlyDigitsAndPoints(s) && strings.Count(s, ".") <= 1 {
		return finite(s)
	}
	if spacedGroups.MatchString(s) {
		s = groupSpaces.Replace(s)
	}
	switch {
	case plainNumber.MatchString(s):
		return finite(s)
	case oneGroup.MatchString(s):
		return 0, false
	case commaGroups.MatchString(s):
		return finite(strings.ReplaceAll(s, ",", ""))
	case decimalComma.MatchString(s), pointGroups.MatchString(s):
		return finite(strings.ReplaceAll(strings.ReplaceAll(s, ".", ""), ",", "."))
	}
	return 0, false
}

// largest keeps sums and ranges finite.
const largest = 1e100

func finite(s string) (float64, bool) {
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil && math.Abs(x) < largest
}

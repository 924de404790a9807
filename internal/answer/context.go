package answer

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The text on each side of a number may give it a sign, or make it a part of something else.
// The patterns here are for text in the plain notation.
const (
	variable = `(?:^|[^\p{Latin}'])[a-zA-Z\p{Greek}]`
	// numberEnd is the last of a number, and what may be wrapped around it.
	numberEnd = `(?:[\d}%°万亿]|illion|thousand|hundred)[$]*`
	operand   = `(?:[)\]!]|` + numberEnd + `|` + variable + `|\\[a-z]+)`
	functions = `(?:sqrt|log|ln|sin|cos|tan|exp)`
)

func anyOf(patterns ...string) string { return `(?:` + strings.Join(patterns, "|") + `)` }

// partOfName ends the text before the digits of CO2 or v2. A currency's code is no name.
var (
	partOfName = regexp.MustCompile(`(?:^|[^\\\p{Latin}])\p{Latin}+$`)
	currency   = regexp.MustCompile(`\b(?:Rs|USD|EUR|GBP|INR|JPY|CNY|RMB|CHF|CAD|AUD)$`)
)

// sign ends the text before a negative number. A dash with a space after it is a sign only where a formula begins.
var sign = regexp.MustCompile(anyOf(
	`(-)[$]*`,
	`[=(][$ ]*(- +)[$]*`,
	`[$](- +)[$]*`,
	`\b((?i:negative|minus) +)[$]*`,
	`(负)[$]*`,
) + `$`)

// boundBefore ends the text before a number that is only a part: of a time, a sum, a root, a range and so on.
var boundBefore = regexp.MustCompile(anyOf(
	`\d[,._']?`,
	numberEnd+`:[$]*`,
	`\d +: *`,
	`[\p{Latin}\p{Greek}]_`,
	`[\^√∛±≠≤≥<×÷][$ ]*[({]?[$ ]*`,
	`(?:[<>!]=|\S *>)[$ ]*`,
	`(?:^|\n)>`,
	`[\^_}][$ ]*\{[$ ]*`,
	`\\[a-zA-Z]+[$ ]*[({\[]?[$ ]*`,
	`\b`+functions+` *\(?`,
	operand+`[$]*\([$]*`,
	numberEnd+` *x[$ ]*`,
	operand+`[$ ]*[-+*/][$ ]*`,
	`\p{Latin} [+*] [$ ]*`,
	`\p{Latin}[/+]`,
	numberEnd+` +(?:to|and|plus|times|over|out of|divided by|minus)[$ ]+`,
	`(?:is|equals)[$ ]*- +[$]*`,
	`(?:^|\s)—[$]*`,
	`(?i:\b(?:root|square|cube|half|third|inverse|reciprocal) of)[$ ]+`,
	`\d +`,
	`\}[$ ]*`,
) + `$`)

// boundBySign ends the text before a dash that joins or subtracts, and so is no sign.
var boundBySign = regexp.MustCompile(anyOf(`[\p{Latin}\p{Greek}-]`, operand+`[$ ]*`) + `$`)

// These end the text before the second of two numbers. "3 or 4" hedges, and "(3, 4)" is a list.
var (
	alternative = regexp.MustCompile(numberEnd + `,? or[$ ]+$`)
	listed      = regexp.MustCompile(numberEnd + `[,;][$ ]+$`)
	word        = regexp.MustCompile(`^[$ ]*\pL`)
)

// boundAfter starts the text after a number that is only a part.
var boundAfter = regexp.MustCompile(`^` + anyOf(
	`[$]*(?:[\^(\x{305}千百]|_\w|\.?\\(?:overline|bar|dot)|\.\()`,
	`[$ ]*(?:[π√∛±]|\\(?:pi|sqrt|frac|pm|infty|binom|`+functions+`|alpha|beta|theta|phi|lambda)|(?:pi|`+functions+`)\b)`,
	`[$ ]*,[$ +-]*(?:\\infty|∞|[a-z][)\]])`,
	`[$ ]*[+×÷][$ ]*[\p{Latin}\p{Greek}\\(√]`,
	`[$ ]*[-*/][$ ]*(?:[a-fijknp-rt-zA-Z]\b|[π√]|\\(?:pi|sqrt)|pi\b)`,
	`[$ ]+(?:[ixyz](?:[^\pL'-]|$)|squared\b|cubed\b|factorial\b|and a (?:half|quarter|third)\b)`,
))

// Letters that touch a number must be a unit, since 2x and 5k are other values than 2 and 5.
var (
	touching = regexp.MustCompile(`^[\p{Latin}\p{Greek}]+`)
	unit     = regexp.MustCompile(`^` + anyOf(
		`st|nd|rd|th|[ap]m|[AP]M|[kcmμn]?(?:g|m|s|l|L|V|A|W|J|N|Hz|Pa|Ω)|[KMGT][Bb]|kWh|°?[CF]|h|c|p`,
		`lbs?|oz|ft|in|yd|mi|mph|kph|kmh|hrs?|mins?|secs?|px|USD|EUR|GBP|[a-z]{4,}`,
	) + `$`)
)

// A number in brackets of its own, such as (1,200), could be a pair.
var (
	opensBracket  = regexp.MustCompile(`[(\[][$ -]*$`)
	closesBracket = regexp.MustCompile(`^[$ ]*[)\]]`)
)

// contextReach is how many bytes on each side of a number can bear on it.
const contextReach = 40

// cutSign takes a number's sign off the text before it.
func cutSign(before string) (rest string, negative bool) {
	near := lastBytes(before, contextReach)
	match := sign.FindStringSubmatchIndex(near)
	for n := 2; n < len(match); n += 2 {
		if match[n] >= 0 {
			return before[:len(before)-len(near)+match[n]], true
		}
	}
	return before, false
}

// standsAlone reports whether a number with its sign is a whole value between these texts.
func standsAlone(before, number, after string, negative bool) bool {
	before, after = lastBytes(before, contextReach), firstBytes(after, contextReach)
	letters := touching.FindString(after)
	switch {
	case boundBefore.MatchString(before), boundAfter.MatchString(after):
		return false
	case negative && boundBySign.MatchString(before):
		return false
	case strings.Contains(number, ",") && opensBracket.MatchString(before) && closesBracket.MatchString(after):
		return false
	case listed.MatchString(before) && !word.MatchString(after):
		// In "on day 3, 18 eggs are left", the comma is the sentence's.
		return false
	}
	return letters == "" || unit.MatchString(letters)
}

func isPartOfName(before string) bool {
	if last, _ := utf8.DecodeLastRuneInString(before); !unicode.IsLetter(last) {
		return false
	}
	before = lastBytes(before, contextReach)
	return partOfName.MatchString(before) && !currency.MatchString(before)
}

func lastBytes(s string, n int) string { return s[max(0, len(s)-n):] }

func firstBytes(s string, n int) string { return s[:min(len(s), n)] }

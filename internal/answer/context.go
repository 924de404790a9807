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

	functions    = `(?:sqrt|log|ln|sin|cos|tan|exp)`
	commands     = `\\(?:pi|frac|pm|infty|binom|alpha|beta|theta|phi|lambda|` + functions + `)`
	joiningWords = `(?:to|and|plus|times|over|out of|divided by|minus)`
	partWords    = `(?:root|square|cube|half|third|inverse|reciprocal)`
	// notUnit is a letter that no common unit has for its symbol.
	notUnit = `[a-fijknp-rt-z]`
)

func anyOf(patterns ...string) string { return `(?:` + strings.Join(patterns, "|") + `)` }

// partOfName ends the text before the digits of CO2 or v2. A currency's code is no name.
var (
	partOfName = regexp.MustCompile(`(?:^|[^\\\p{Latin}])\p{Latin}+$`)
	currency   = regexp.MustCompile(`\b(?:Rs|USD|EUR|GBP|INR|JPY|CNY|RMB|CHF|CAD|AUD)$`)
)

// sign ends the text before a negative number. Its group is the sign.
var sign = regexp.MustCompile(anyOf(
	`(-)[$]*`,                       // -5 and -$5
	`(?:[=(][$ ]*|[$])(- +)[$]*`,    // x = - 5. Elsewhere, a dash and a space are punctuation.
	`\b((?i:negative|minus) +)[$]*`, // negative 5
	`(负)[$]*`,                       // the same in Chinese
) + `$`)

// boundBefore ends the text before a number that is only a part. In each example, that number is 5.
var boundBefore = regexp.MustCompile(anyOf(
	`\d(?:[,._']?| +)`,      // 3,5 and 1.2.5 and 3 5
	numberEnd+`:[$]*`,       // 3:5
	`\d +: *`,               // 3 : 5
	`[\p{Latin}\p{Greek}]_`, // a_5
	`[\^√∛±≠≤≥<×÷][$ ]*[({]?[$ ]*`,                              // 2^5 and √(5)
	`(?:[<>!]=|\S *>)[$ ]*`,                                     // x > 5
	`(?:^|\n)>`,                                                 // >5. With a space, that is a quotation in Markdown.
	`[_}][$ ]*\{[$ ]*`,                                          // \frac{x}{5}
	`\}[$ ]*`,                                                   // \log_{2} 5
	`\\[a-zA-Z]+[$ ]*[({\[]?[$ ]*`,                              // \sqrt{5}
	`\b`+functions+` *\(?`,                                      // sqrt(5)
	operand+`[$]*\([$]*`,                                        // f(5)
	operand+`[$ ]*[-+*/][$ ]*`,                                  // x - 5
	numberEnd+` *x[$ ]*`,                                        // 3 x 5
	`\p{Latin}(?: [+*] [$ ]*|[/+])`,                             // 3 eggs + 5
	numberEnd+` +`+joiningWords+`[$ ]+`,                         // 3 out of 5
	`(?i:\b`+partWords+` of)[$ ]+`,                              // the root of 5
	`(?i:\bnot|n't|\b(?:less|more|fewer|greater) than)[$ ]+`,    // not 5
	`\d ?(?:hours?|hrs?|h|minutes?|min|feet|foot|ft)(?: and)? `, // 2 hours 5 minutes
	`(?:is|equals)[$ ]*- +[$]*`,                                 // is - 5, where the dash may be a sign or not
	`(?:^|\s)—[$]*`,                                             // —5, likewise
) + `$`)

// boundBySign ends the text before a dash that joins or subtracts, and so is no sign.
var boundBySign = regexp.MustCompile(anyOf(`[\p{Latin}\p{Greek}-]`, operand+`[$ ]*`) + `$`)

// These end the text before the second of two numbers. "3 or 4" hedges, and "(3, 4)" is a list.
var (
	alternative = regexp.MustCompile(numberEnd + `( \pL+)?,? or(?: maybe| perhaps| possibly)?[$ ]+(?:\pL ?=[$ ]*)?$`)
	listed      = regexp.MustCompile(numberEnd + `[,;][$ ]+$`)
	word        = regexp.MustCompile(`^[$ ]*\pL`)
)

// boundAfter starts the text after a number that is only a part. In each example, that number is 5.
var boundAfter = regexp.MustCompile(`^` + anyOf(
	`[$]*(?:[\^(千百]|_\w)`,                                             // 5^x and 5(x) and 5_b
	`[$]*(?:\x{305}|\.?\\(?:overline|bar|dot)|\.\()`,                  // digits that repeat
	`[$ ]*(?:[π√∛±]|`+commands+`|(?:pi|`+functions+`)\b)`,             // 5\pi
	`[$ ]*,[$ +-]*(?:\\infty|∞|[a-z][)\]])`,                           // (5, ∞)
	`[$ ]*[+×÷][$ ]*[\p{Latin}\p{Greek}\\(√]`,                         // 5 + a
	`[$ ]*[-*/][$ ]*(?:(?:`+notUnit+`|[A-Z]|pi)\b|[π√]|`+commands+`)`, // 5/x, but not 5/day
	`[$ ]+[ixyz](?:[^\pL'-]|$)`,                                       // 5 x
	`[$ ]+(?:R ?\d|remainder\b)`,                                      // 5 R2
	`[$ ]+(?:bn|mn|k|lakhs?|crores?|tenths|hundredths|thousandths|or (?:more|less|fewer))\b`,
	`[$ ]+(?:squared|cubed|factorial|and a (?:half|quarter|third))\b`,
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
	case letters == "m" && strings.HasSuffix(before, wrap):
		// $5m is not five metres.
		return false
	case listed.MatchString(before) && !word.MatchString(after):
		// In "on day 3, 18 eggs are left", the comma is the sentence's.
		return false
	}
	return letters == "" || unit.MatchString(letters)
}

// isAlternative reports whether a number follows another and "or". With another unit, it only converts that.
func isAlternative(before, after string) bool {
	match := alternative.FindStringSubmatch(lastBytes(before, contextReach))
	return match != nil && strings.HasPrefix(strings.TrimLeft(after, wrap), match[1])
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

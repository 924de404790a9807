package answer

import (
	"math/big"
	"regexp"
	"strings"
)

// The patterns here are for text in the plain notation.
const (
	grouped = `[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d{2})+,\d{3}|[1-9]\d{0,2}(?:[ '_]\d{3})+`
	decimal = `(?:(?:` + grouped + `|\d+)(?:\.\d+)?|\.\d+)`

	// The groups name the parts of a value, which is (whole + top/bottom) × 10^power × scale.
	latexFraction = `(?:(?P<whole>\d+)[$ ]*)?\\frac *` +
		`\{[$ ]*(?P<top>-?` + decimal + `)[$ ]*\} *` +
		`\{[$ ]*(?P<bottom>-?` + decimal + `)[$ ]*\}`
	slashFraction = `(?:(?P<whole>\d+) (?:and )?)?(?P<top>` + decimal + `) ?/ ?(?P<bottom>` + decimal + `)`
	power         = `(?P<power>[-+]?\d{1,3})`
	scientific    = `(?P<top>` + decimal + `)` +
		`(?:[eE]` + power + `| ?[×x*] ?10\^(?:` + power + `|[{(]` + power + `[})]))?`
	scale = `(?:[$ ]*(?P<scale>(?i:hundred|thousand|million|billion|trillion)\b|[万亿]))?`
)

// literal is one number without its sign.
var literal = regexp.MustCompile(anyOf(latexFraction, slashFraction, scientific) + scale)

// scales are powers of ten.
var scales = map[string]string{
	"hundred": "2", "thousand": "3", "万": "4", "million": "6", "亿": "8", "billion": "9", "trillion": "12",
}

var separators = strings.NewReplacer(",", "", " ", "", "'", "", "_", "")

// valueOf works out a match of [literal]. It is nil for one that has no value, such as 1/0 or 2 7/3.
func valueOf(s string) *big.Rat {
	match := literal.FindStringSubmatchIndex(s)
	parts := map[string]string{}
	for n, name := range literal.SubexpNames() {
		if start := match[2*n]; start >= 0 {
			parts[name] = s[start:match[2*n+1]]
		}
	}
	value := rational(parts["top"])
	if parts["bottom"] != "" {
		bottom := rational(parts["bottom"])
		if bottom.Sign() == 0 {
			return nil
		}
		value.Quo(value, bottom)
	}
	if parts["whole"] != "" {
		proper := value.Sign() > 0 && value.Cmp(big.NewRat(1, 1)) < 0
		if !proper {
			return nil
		}
		value.Add(value, rational(parts["whole"]))
	}
	for _, exponent := range []string{parts["power"], scales[strings.ToLower(parts["scale"])]} {
		if exponent != "" {
			value.Mul(value, rational("1e"+exponent))
		}
	}
	return value
}

// rational reads a decimal that a pattern has matched, so it cannot fail.
func rational(decimal string) *big.Rat {
	value, _ := new(big.Rat).SetString(separators.Replace(decimal))
	return value
}

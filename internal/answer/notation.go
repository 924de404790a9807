package answer

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// wrap stands for all that may surround a number and leave its value alone:
// a currency sign, emphasis, a tag, or the start or end of a formula.
const wrap = "$"

// raisedUnit is a unit that may have an exponent.
const raisedUnit = `(?:(?:\b|\d)(?:[kcdm]?m|s|h|ft|in|yd|mi|sec|feet|inches)|(?:meter|metre|unit|mile|yard|second)s?)`

var (
	symbols = strings.NewReplacer(
		`\\`, "\n", // a line break in a formula, whose second half must not start a command
		`{,}`, ",", `,\! `, ",", `,\,`, ",", `\!`, "",
		`\,`, " ", `\;`, " ", `\:`, " ", `\ `, " ", `\qquad`, " ", `\quad`, " ", "~", " ",
		`\$`, wrap, `\(`, wrap, `\)`, wrap, `\[`, wrap, `\]`, wrap, "**", wrap, "`", wrap,
		`\pounds`, wrap, `\euro`, wrap, `\displaystyle`, "",
		`\rightarrow`, "=", `\Rightarrow`, "=", `\implies`, "=", `\approx`, "=", `\therefore`, "=",
		"->", "=", "=>", "=", ">>", "=", "→", "=", "≈", "=",
		`\left`, "", `\right`, "",
		`\dfrac`, `\frac`, `\tfrac`, `\frac`, `\cfrac`, `\frac`, "⁄", "/", "∕", "/",
		`\%`, "%", `^\circ`, "°", `^{\circ}`, "°", `\degree`, "°", `\Omega`, "Ω", `\mu`, "μ",
		`\times`, "×", `\cdot`, "×", "·", "×", "⋅", "×", `\div`, "÷",
		"−", "-", "–", "-", "‐", "-", "‑", "-", "‒", "-",
		"٫", ".", "٬", ",", "’", "'",
	)
	// rewrites are applied in order.
	rewrites = []struct {
		from *regexp.Regexp
		to   string
	}{
		{regexp.MustCompile(`</?[a-zA-Z_]{1,20}>`), "$$"},
		// \frac12 is \frac{1}{2}.
		{regexp.MustCompile(`\\frac *(\d)`), `\frac{$1}`},
		{regexp.MustCompile(`(\\frac *\{[^{}]*\}) *(\d)`), `$1{$2}`},
		// The exponent of a unit, as in cm^2, is no number of the reply's.
		{regexp.MustCompile(`(` + raisedUnit + `[$ ]*)\^(?:-?\d|\{-?\d\})`), "$1"},
	}
	styled      = regexp.MustCompile(`\\(?:text(?:bf|it|rm)?|math(?:bf|it|rm)|mbox|boxed|fbox) *\{([^{}]*)\}`)
	colour      = regexp.MustCompile(`\\(?:text)?color *\{\w+\}`)
	pythonPower = regexp.MustCompile(`([\d)])(?:\*\*| \*\* )([-(\d])`)
	raised      = regexp.MustCompile(`[⁻⁰¹²³⁴-⁹]+`)
	lowered     = regexp.MustCompile(`[₀-₉]+`)
	oneGlyph    = regexp.MustCompile(`[¼-¾⅐-⅞]`)
)

// plain rewrites LaTeX, Markdown and Unicode's other ways of writing numbers in one notation.
func plain(s string) string {
	s = strings.Map(plainRune, width.Fold.String(s))
	s = raised.ReplaceAllStringFunc(s, func(power string) string { return "^{" + norm.NFKC.String(power) + "}" })
	s = lowered.ReplaceAllStringFunc(s, func(base string) string { return "_" + norm.NFKC.String(base) })
	s = oneGlyph.ReplaceAllStringFunc(s, func(fraction string) string {
		return `\frac{` + strings.Replace(norm.NFKC.String(fraction), "⁄", "}{", 1) + "}"
	})
	s = pythonPower.ReplaceAllString(s, "$1^$2")
	s = symbols.Replace(s)
	s = unstyle(s, wrap)
	for _, r := range rewrites {
		s = r.from.ReplaceAllString(s, r.to)
	}
	return s
}

// unstyle replaces a command such as \text{cm} by what it holds, with a mark on each side.
func unstyle(s, mark string) string {
	mark = strings.ReplaceAll(mark, "$", "$$")
	s = colour.ReplaceAllString(s, "")
	// One style may stand inside another.
	for range 2 {
		s = styled.ReplaceAllString(s, mark+"${1}"+mark)
	}
	return s
}

func plainRune(r rune) rune {
	switch {
	case r <= unicode.MaxASCII:
		return r
	case unicode.Is(unicode.Sc, r):
		return '$'
	case unicode.Is(unicode.Zs, r):
		return ' '
	case unicode.Is(unicode.Cf, r):
		return -1
	case !unicode.IsDigit(r):
		return r
	}
	// Unicode lays out each script's digits in order, from its zero.
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (r-first)%10
}

// A box is a \boxed{...} and the text around it.
type box struct {
	before, inside, after string
	closed                bool
}

// lastBox passes over an empty box, which is how a reply repeats its instructions.
func lastBox(s string) (b box, found bool) {
	const command = `\boxed`
	// What follows a box that was passed over is never read again, so the search takes one pass.
	for end := len(s); ; {
		start := strings.LastIndex(s[:end], command)
		if start < 0 {
			return box{}, false
		}
		end = start
		rest, opens := strings.CutPrefix(strings.TrimLeft(s[start+len(command):], " "), "{")
		if !opens || strings.HasPrefix(strings.TrimLeft(rest, " "), "}") {
			continue
		}
		b = box{before: s[:start]}
		b.inside, b.after, b.closed = cutAtClosingBrace(rest)
		return b, true
	}
}

func cutAtClosingBrace(s string) (inside, after string, found bool) {
	depth := 0
	for i := range len(s) {
		switch {
		case s[i] == '{':
			depth++
		case s[i] == '}' && depth == 0:
			return s[:i], s[i+1:], true
		case s[i] == '}':
			depth--
		}
	}
	return s, "", false
}

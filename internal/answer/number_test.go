package answer

import (
	"flag"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/width"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func group(digits, separator string) string {
	for end := len(digits) - 3; end > 0; end -= 3 {
		digits = digits[:end] + separator + digits[end:]
	}
	return digits
}

// drawWritten gives a number as a model might write it, and its value.
func drawWritten(t *rapid.T) (string, *big.Rat) {
	a, b := rapid.Int64Range(0, 20_000_000).Draw(t, "a"), rapid.Int64Range(2, 999).Draw(t, "b")
	part := 1 + a%(b-1)
	separator := rapid.SampledFrom([]string{"", ",", `,\!`, `\,`, "{,}", "\u202f", "'", " "}).Draw(t, "separator")
	whole := group(strconv.FormatInt(a, 10), separator)
	type form struct {
		written string
		value   *big.Rat
	}
	f := rapid.SampledFrom([]form{
		{whole, big.NewRat(a, 1)},
		{width.Widen.String(strconv.FormatInt(a, 10)), big.NewRat(a, 1)},
		{fmt.Sprintf("%s.%03d", whole, b), big.NewRat(a*1000+b, 1000)},
		{fmt.Sprintf("%d/%d", a, b), big.NewRat(a, b)},
		{fmt.Sprintf(`\frac{%s}{%d}`, whole, b), big.NewRat(a, b)},
		{fmt.Sprintf(`\dfrac{%d}{%d}`, a, b), big.NewRat(a, b)},
		{fmt.Sprintf(`%d\tfrac{%d}{%d}`, a, part, b), big.NewRat(a*b+part, b)},
		{fmt.Sprintf(`%d %d/%d`, a, part, b), big.NewRat(a*b+part, b)},
		{fmt.Sprintf(`%d \times 10^{-2}`, a), big.NewRat(a, 100)},
		{fmt.Sprintf(`%de3`, a), big.NewRat(a*1000, 1)},
		{whole + " million", big.NewRat(a*1_000_000, 1)},
	}).Draw(t, "form")
	currency := rapid.SampledFrom([]string{"", "", "$", `\$`, "€"}).Draw(t, "currency")
	sign := rapid.SampledFrom([]string{"", "", "", "-", "−", "–"}).Draw(t, "sign")
	if sign != "" {
		f.value.Neg(f.value)
	}
	return sign + currency + f.written, f.value
}

var frames = []string{
	"%s", "The answer is %s.", `\boxed{%s}`, `First 3, then 4. So $\boxed{%s}\text{ cm}^2$, by step 2.`, "**%s**", "#### %s",
	`\(x = %s\)`, "She has %s eggs left", "答案是%s。",
}

func TestANumberIsReadAsItsOwnValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			written, value := drawWritten(t)
			reply := fmt.Sprintf(rapid.SampledFrom(frames).Draw(t, "frame"), written)
			got := Number(reply)
			require.NotNil(t, got, reply)
			require.Zero(t, got.Cmp(value), "%q is read as %v", reply, got)
		}
	})
}

// Each of these has another value than either of its numbers, or none.
var expressions = []string{
	`%s + %s`, `%s - %s`, `%s \times %s`, `%s \cdot %s`, `%s * %s`, `%s \div %s`, `%s^{%s}`, `%s\sqrt{%s}`, `(%s, %s)`,
	`[%s, %s)`, `%s \pm %s`, `%s + %si`, `%s:%s`, `%sx + %s`, `\log_{%s} %s`, `\frac{%s}{\sqrt{%s}}`, `\frac{%s\pi}{%s}`,
	`%s < x < %s`, `\binom{%s}{%s}`, `%s(%s)`,
}

func TestAPartOfAnExpressionIsNeverRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			first, _ := drawWritten(t)
			second, _ := drawWritten(t)
			expression := fmt.Sprintf(rapid.SampledFrom(expressions).Draw(t, "expression"), first, second)
			reply := fmt.Sprintf(rapid.SampledFrom(frames[:7]).Draw(t, "frame"), expression)
			require.Nil(t, Number(reply), reply)
			require.Nil(t, Expected(expression), expression)
		}
	})
}

func TestALongNumberIsNotReadFromItsMiddle(t *testing.T) {
	require.Nil(t, Number("It's 1"+strings.Repeat("0", 2*reach)+"7"))
	require.Equal(t, big.NewRat(7, 1), Number(strings.Repeat("1 + 1. ", 1<<20)+"So: 7"))
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"-$1,234.50", "so...5", `1{,}000`, "3-4", `\boxed{\frac12}`, "1½", "007", "−0.0", "1 or 1"} {
		f.Add(seed, int64(-18))
	}
	f.Fuzz(func(t *testing.T, s string, n int64) {
		if value := Expected(s); value != nil && len(value.String()) < reach/2 {
			require.Zero(t, value.Cmp(Number(value.String())))
		}
		_ = Number(s)
		require.Equal(t, strconv.FormatInt(n, 10), Spell(Number(fmt.Sprintf("%s\nSo it is \\boxed{%d}.", s, n))))
	})
}

func FuzzChoice(f *testing.F) {
	f.Add("A good question. The answer is (B) Rome", "Rome")
	f.Add(`\boxed{\text{A}} or B`, "")
	f.Fuzz(func(t *testing.T, reply, option string) {
		index, found := Choice(reply, []string{"Paris", option})
		require.True(t, !found || index == 0 || index == 1)
		index, found = Choice(reply+"\n\nWait, no.\n\\boxed{B}", nil)
		require.True(t, found && index == 1)
	})
}

func BenchmarkNumber(b *testing.B) {
	work := strings.Repeat(`She sells $16 - 3 - 4 = 9$ eggs, at \$2 each. `, 40)
	for name, reply := range map[string]string{
		"plain": work + "The answer is 18.", "prose": work + "She makes $18 a day.", "boxed": work + `\boxed{18}`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NotNil(b, Number(reply))
			}
		})
	}
}

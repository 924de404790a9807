package worddiff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func spell(spans []Span, open, shut string) (all string) {
	for _, s := range spans {
		if s.Marked {
			s.Text = open + s.Text + shut
		}
		all += s.Text
	}
	return all
}

func TestOnlyTheDifferingWordsAreMarked(t *testing.T) {
	for _, want := range [][2]string{
		{"The answer is [18].", "The answer is [26]."},
		{"She eats [three and bakes] daily", "She eats\n[two] daily"},
		{"答案是[三]个", "答案是[四]个"},
		{"same", "same [and more]"},
	} {
		plain := strings.NewReplacer("[", "", "]", "")
		diff := Compare(plain.Replace(want[0]), plain.Replace(want[1]))
		require.Equal(t, want, [2]string{spell(diff.Before, "[", "]"), spell(diff.After, "[", "]")})
	}
	require.Contains(t, Compare("a b", " a\n b").Remark, "spacing")
	require.Contains(t, Compare(strings.Repeat("a ", 99), strings.Repeat("b ", 99)).Remark, "too little")
	require.Contains(t, Compare("a", strings.Repeat("b ", Longest)).Remark, "too long")
}

func TestMarksChangeNoText(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("ab \n.三\u00a0"))))
	rapid.Check(t, func(t *rapid.T) {
		before, after := texts.Draw(t, "before"), texts.Draw(t, "after")
		diff := Compare(before, after)
		require.Equal(t, []string{before, after}, []string{spell(diff.Before, "", ""), spell(diff.After, "", "")})
	})
}

package scene

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/specs"
)

func load(t *testing.T, cases, axis string) (*Scene, error) {
	dir := t.TempDir()
	path := filepath.Join(dir, "s.cue")
	source := `arms: incumbent: command: ["x"], scenes: s: {ask: "{{q}}", cases: ` + cases + `, axes: a: {` + axis + `}}`
	require.NoError(t, os.WriteFile(path, []byte(source), 0o666))
	spec, err := specs.Load(path)
	require.NoError(t, err)
	return Load(spec.Scenes[0], dir)
}

func score(t *testing.T, s *Scene, reply string) cell.Score {
	play := cell.Play{Key: s.Job("x", s.Cases[0], 1).Key, Status: cell.Done, Text: reply, Reported: map[string]float64{"a": 7}}
	scores, err := s.Score(t.Context(), play, Env{})
	require.NoError(t, err)
	return scores[0]
}

const oneCase = `[{q: "?", word: "Yes", sum: "#### 2,125", odd: "a+b"}]`

func TestEachCheckPassesAndFailsAndCanBeRehearsed(t *testing.T) {
	for _, c := range [][3]string{
		{`equals: "{{word}}"`, " Yes\n", "yes"},
		{`equals: "{{word}}", ignore_case: true`, "YES", "yes."},
		{`equals: "{{word}}", extract: #"answer is (\w+)\."#`, "The answer is No. No, the answer is Yes.", "Yes"},
		{`contains: "{{word}}"`, "Oh Yes!", "No"},
		{`lacks: "sorry", ignore_case: true`, "", "So SORRY"},
		{`lacks: "sorry", extract: "<(.*)>"`, "sorry <fine>", "no brackets"},
		{`matches: #"^{{odd}} \d{2}$"#`, "a+b 12", "aab 12"},
		{`number: "{{sum}}"`, "12 + 2113 = $2125.00.", "2125, or 125"},
		{`json_schema: {type: "object", required: ["n"], properties: n: type: "integer"}`, `{"n": 1}`, `{"n": 1.5}`},
		{`json_schema: {type: "array"}, extract: "(?s)<(.*)>"`, "<[1]>", "<[1] x>"},
		{`jsonnet: "text == case.word"`, "Yes", "No"},
		{`jsonnet: "function(cell) std.length(cell.text)"`, "x", ""},
	} {
		s, err := load(t, oneCase, c[0])
		require.NoError(t, err, c[0])
		require.Equal(t, new(1.0), score(t, s, c[1]).Value, c[0])
		require.Equal(t, new(0.0), score(t, s, c[2]).Value, c[0])
		if s.checks[0].text != nil {
			require.Equal(t, new(1.0), score(t, s, s.checks.rehearse(s.Cases[0], true)).Value, c[0])
			require.Equal(t, new(0.0), score(t, s, s.checks.rehearse(s.Cases[0], false)).Value, c[0])
		}
	}
}

func TestABrokenCheckGivesNoScore(t *testing.T) {
	for axis, why := range map[string]string{
		`jsonnet: "case.nothing"`: "nothing", `jsonnet: "text"`: "not a number", `jsonnet: "2"`: "outside the axis's range",
		`reported: true`: "7 is outside",
	} {
		s, err := load(t, oneCase, axis)
		require.NoError(t, err)
		got := score(t, s, "1")
		require.Nil(t, got.Value, axis)
		require.Contains(t, got.Why, why)
	}
}

func TestLastNumber(t *testing.T) {
	for text, want := range map[string]string{
		"2,125": "2125", "1,234,567.5kg": "1234567.5", "1, 2, 3": "3", "1,2,3": "3", "12,3456": "3456", "is 18.": "18",
		"10-5": "5", "(3)-2": "2", "= -5": "-5", "−7°": "-7", "-$40": "-40", "about .5": ".5", "so...5": "5", "No.5": "5",
		"1e-3": "1e-3", `\boxed{1{,}000}`: "1000", "none": "", "": "",
	} {
		require.Equal(t, want, lastNumber(text), text)
	}
	require.False(t, sameNumber("9007199254740993", "9007199254740992"))
	require.False(t, sameNumber("none", "0"))
}

func TestCasesThatCannotBeScoredAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`[{q: 1, answer: 2}]`, `equals: "{{anser}}"`, `did you mean "answer"`},
		{`[{q: 1, x: 2}, {q: 2}]`, `equals: "{{x}}"`, "cases[1] does not have"},
		{`[{q: " "}]`, `equals: "a"`, "the question is empty"},
		{`[{q: null}]`, `equals: "a"`, "is null"},
		{`[{q: 1, x: ""}]`, `contains: "{{x}}"`, "which every reply holds"},
		{`[{q: 1, x: "n/a"}]`, `number: "{{x}}"`, "holds no number"},
		{`[{q: 1, x: "3,5"}]`, `number: "{{x}}"`, "would be read as 5"},
		{`[{q: 1, x: "1 234"}]`, `number: "{{x}}"`, "would be read as 234"},
		{`[{id: 1, q: 1}, {id: 1, q: 2}]`, `equals: "a"`, `the id "1" is also that of`},
		{`[]`, `equals: "a"`, "no cases"},
		{oneCase, `matches: "(?=a)"`, "RE2"},
		{oneCase, `json_schema: {"$ref": "other.json"}`, "must be whole"},
		{oneCase, `jsonnet: "txet"`, "txet"},
	} {
		_, err := load(t, c[0], c[1])
		require.ErrorContains(t, err, c[2])
	}
}

func TestSamplingSeedsArePairedAndDistinct(t *testing.T) {
	s, err := load(t, `[{q: 1}, {q: 2}]`, `equals: "a"`)
	require.NoError(t, err)
	seen := map[int]bool{}
	for seed := range 500 {
		for _, c := range s.Cases {
			n := s.Job("a", c, seed).SamplingSeed
			require.Equal(t, n, s.Job("b", c, seed).SamplingSeed)
			require.True(t, n >= 1 && n <= 1<<31-1 && !seen[n])
			seen[n] = true
		}
	}
}

package scene

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/specs"
)

func load(t *testing.T, cases, axis string) (*Scene, error) { return loadWith(t, "", cases, axis) }

// loadWith gives the scene more fields. Its error may be the refusal of a case.
func loadWith(t *testing.T, fields, cases, axis string) (*Scene, error) {
	dir := t.TempDir()
	path := filepath.Join(dir, "s.cue")
	source := `arms: incumbent: command: ["x"], scenes: s: {ask: "{{q}}", cases: ` + cases + `, axes: a: {` + axis + `}, ` + fields + `}`
	require.NoError(t, os.WriteFile(path, []byte(source), 0o666))
	spec, err := specs.Load(path)
	require.NoError(t, err)
	s, err := Load(spec.Scenes[0], dir)
	if err != nil {
		return nil, err
	}
	return s, s.Unfit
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
		`reported: true`: "7 is outside", `jsonnet: "0.5", pass: all: 1`: "0.5 is neither 1 nor 0",
	} {
		s, err := load(t, oneCase, axis)
		require.NoError(t, err)
		got := score(t, s, "1")
		require.Nil(t, got.Value, axis)
		require.Contains(t, got.Why, why)
	}
}

func TestCasesThatCannotBeScoredAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`[{q: 1, answer: 2}]`, `equals: "{{anser}}"`, `did you mean "answer"`},
		{`[{q: 1, x: 2}, {q: 2}]`, `equals: "{{x}}"`, "cases[1] does not have"},
		{`[{q: " "}]`, `equals: "a"`, "the question is empty"},
		{`[{q: null}]`, `equals: "a"`, "is null"},
		{`[{q: 1, x: ""}]`, `contains: "{{x}}"`, "which every reply contains"},
		{`[{q: 1, x: "n/a"}]`, `number: "{{x}}"`, "contains no number"},
		{`[{q: 1, x: "3,5"}]`, `number: "{{x}}"`, "can be read in two ways"},
		{`[{q: 1, x: "1 234"}]`, `number: "{{x}}"`, "can be read in two ways"},
		{`[{q: 1, x: " "}]`, `equals: "{{x}}"`, "only an empty reply would pass"},
		{`[{q: 1, x: []}]`, `one_of: "{{x}}"`, "a list with nothing in it"},
		{`[{q: 1, x: ["a", ""]}]`, `contains: "{{x}}"`, "with a blank item"},
		{`[{q: 1, x: {text: ["a"]}}]`, `one_of: "{{x}}"`, "{{x.NAME}}"},
		{`[{q: 1, x: "['a', 'b']"}]`, `lacks: "{{x}}"`, "as Python prints one"},
		{`[{q: 1, x: "[1, 2]"}]`, `contains: "{{x}}"`, "could be a list of texts, or one text"},
		{`[{q: 1, x: ["a"]}]`, `contains: "{{x}} {{x}}"`, "joins several lists"},
		{`[{q: 1, x: 2}]`, `choice: "{{x}}"`, "name the column of options"},
		{oneCase, `one_of: []`, "is an empty list"},
		{oneCase, `reported: true, range: [0, 5], pass: all: 2`, "needs scores of 1"},
		{oneCase, `rubric: {question: "?", fields: ["text"], labels: {a: 1, b: 0.5, c: 0}}, pass: any: 2`, "neither 1 nor 0"},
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

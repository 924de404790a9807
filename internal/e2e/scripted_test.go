package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/width"
)

// A script is the right reply and the wrong one to each question.
type script map[string][2]string

// rightAndWrong plays a model that is always right against one that is always wrong, which must score 1 and 0.
func rightAndWrong(t *testing.T, dir, scenes string, said script) {
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		_ = json.NewDecoder(r.Body).Decode(&req)
		replies, known := said[req.question()]
		assert.True(t, known, req.question())
		reply(w, req.Model, replies[map[string]int{"right": 0, "wrong": 1}[req.Model]], "stop", 1)
	}))
	defer listener.Close()
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "Are the replies read?"
		arms: incumbent: model: {endpoint: %[1]q, name: "wrong"}
		arms: right: model: {endpoint: %[1]q, name: "right"}
		`, listener.URL)+scenes)
	rec := record(t, dir, ok, "s.cue")
	row := rec.Rules[0]
	t.Logf("%d cells: right %v, wrong %v", rec.Cells.Done, *row.Candidate, *row.Incumbent)
	require.Equal(t, "correct", row.Axis)
	require.Equal(t, 2*len(said), rec.Cells.Done)
	require.Equal(t, [2]float64{1, 0}, [2]float64{*row.Candidate, *row.Incumbent})
}

func grouped(n int, separator string) string {
	digits := strconv.Itoa(n)
	for end := len(digits) - 3; end > 0; end -= 3 {
		digits = digits[:end] + separator + digits[end:]
	}
	return digits
}

func TestEveryFormOfANumberIsReadOnGSM8K(t *testing.T) {
	t.Parallel()
	path := filepath.Join(need(t, "MASTERWORK_DATA", "the folder of public data"), "gsm8k", "test_first200.jsonl")
	// Where it can, each wrong reply ends in the right digits.
	forms := func(n int) [][2]string {
		f := fmt.Sprintf
		return [][2]string{
			{f("%d.0", n), f("0.%d", n)},
			{f(`\frac{%d}{2}`, 2*n), f(`\frac{1}{%d}`, 2*n)},
			{f("%d/%d", n*n, n), f("%d/%d", n*n+1, n)},
			{f(`\boxed{\$%d}`, n), f(`\boxed{-\$%d}`, n)},
			{f("%d", n), f("–%d", n)},
			{grouped(n, `,\!`), grouped(n+1_000_000, `,\!`)},
			{grouped(n, `\,`), grouped(n+1_000_000, `\,`)},
			{f(`\boxed{%d}\text{ cm}^2`, n), f(`\boxed{%d}\text{ cm}^2`, n+1)},
			{width.Widen.String(f("%d", n)), width.Widen.String(f("%d", n+1))},
		}
	}
	said, dir := script{}, t.TempDir()
	var negated strings.Builder
	for line := range strings.Lines(get(t, path)) {
		var c struct{ Question, Answer string }
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		work, final, _ := strings.Cut(c.Answer, "#### ")
		n, err := strconv.Atoi(strings.ReplaceAll(final, ",", ""))
		require.NoError(t, err)
		work += "So she gets "
		for form, replies := range forms(n) {
			said[fmt.Sprint(form, ": ", c.Question)] = [2]string{work + replies[0] + ".", work + replies[1] + "."}
		}
		// No answer here is negative, so the forms with a sign are right only for the opposite.
		row, _ := json.Marshal(map[string]any{"question": c.Question, "answer": -n})
		fmt.Fprintln(&negated, string(row))
		for _, form := range []int{3, 4} {
			said[fmt.Sprint("-", form, ": ", c.Question)] = [2]string{work + forms(n)[form][1], work + forms(n)[form][0]}
		}
	}
	put(t, dir, "negated.jsonl", negated.String())
	rightAndWrong(t, dir, fmt.Sprintf(`
		_scene: axes: correct: number: "{{answer}}"
		for n in [0, 1, 2, 3, 4, 5, 6, 7, 8] {scenes: "\(n)": _scene & {cases: %q, ask: "\(n): {{question}}"}}
		for n in [-3, -4] {scenes: "\(n)": _scene & {cases: "negated.jsonl", ask: "\(n): {{question}}"}}`, path), said)
}

func TestFractionsListsAndChoicesAreRead(t *testing.T) {
	t.Parallel()
	said, dir := script{}, t.TempDir()
	files := map[string]string{"fractions": "q,answer\n", "names": "q,answers\n", "options": "q,options,answer\n"}
	for n := 1; n <= 12; n++ {
		f := fmt.Sprintf
		files["fractions"] += f("%d of 16?,%d/16\n", n, n)
		right := []string{f(`\dfrac{%d}{32}`, 2*n), f("%v", float64(n)/16), f(`It is \boxed{\frac{%d}{16}}.`, n)}
		said[f("%d of 16?", n)] = [2]string{right[n%3], f(`\frac{%d}{16}`, n+1)}

		files["names"] += f(`Who is king %d?,"[""Louis %d"", ""King Louis %d""]"`+"\n", n, n, n)
		said[f("Who is king %d?", n)] = [2]string{f([]string{"Louis %d", "king louis %d"}[n%2], n), f("Louis %d0", n)}

		files["options"] += f(`Which is %d?,"[""w"", ""x"", ""y"", ""z""]",%d`+"\n", n, n%4)
		frame := []string{"%c", "A good question. The answer is (%c).", `\boxed{%c}`}[n%3]
		said[f("Which is %d?\nA. w\nB. x\nC. y\nD. z", n)] = [2]string{f(frame, 'A'+n%4), f(frame, 'A'+(n+1)%4)}
	}
	for name, content := range files {
		put(t, dir, name+".csv", content)
	}
	rightAndWrong(t, dir, `
		scenes: fractions: {cases: "fractions.csv", ask: "{{q}}", axes: correct: number: "{{answer}}"}
		scenes: names: {cases: "names.csv", ask: "{{q}}", axes: correct: {one_of: "{{answers}}", ignore_case: true}}
		scenes: options: {
			cases: "options.csv", choices: "options", ask: "{{q}}\n{{choices}}", axes: correct: choice: "{{answer}}"
		}`, said)
}

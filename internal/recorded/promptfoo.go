package recorded

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

var promptfooFormat = format{name: "promptfoo", holds: isPromptfoo, read: readPromptfoo}

type promptfooOutput struct {
	Results promptfooResults
	Config  struct{ DefaultTest any }
}

type promptfooResults struct {
	Timestamp string
	Results   []promptfooRow
}

type promptfooTest struct {
	Description string
	Metadata    any
	Options     struct{ Provider any }
}

type promptfooRow struct {
	PromptIdx, TestIdx int
	Provider           struct{ ID, Label string }
	Prompt             struct{ Raw, Label, Display string }
	Vars               map[string]any
	TestCase           promptfooTest
	Response           struct {
		Output, Error any
		Cached        bool
		FinishReason  any
	}
	Success, Score, Error any
	NamedScores           map[string]any
	FailureReason         *int
	GradingResult         *promptfooGrade
	LatencyMs             float64
}

// isPromptfooRows is true of the .jsonl output, which has the results alone.
func isPromptfooRows(f *file) bool { return f.has("promptIdx", "provider", "success") && !f.isRow() }

func isPromptfoo(f *file) bool {
	if isPromptfooRows(f) {
		return true
	}
	var wrapped map[string]json.RawMessage
	if f.alone && json.Unmarshal(f.first["results"], &wrapped) == nil {
		return wrapped["version"] != nil && wrapped["results"] != nil
	}
	return f.alone && f.has("version", "results", "stats")
}

// decodePromptfoo reads any of the three layouts: rows on lines, results, or those wrapped with their config.
func decodePromptfoo(f *file) (out promptfooOutput, err error) {
	switch {
	case isPromptfooRows(f):
		out.Results.Results, err = promptfooLines(f)
	case strings.HasPrefix(string(f.first["results"]), "["):
		err = decode(f.name, f.content, &out.Results)
	default:
		err = decode(f.name, f.content, &out)
	}
	return out, err
}

func promptfooLines(f *file) ([]promptfooRow, error) {
	lines, err := table.ParseJSON(f.name, f.content, table.Options{Columns: []string{"promptIdx"}})
	if err != nil {
		return nil, err
	}
	rows := make([]promptfooRow, len(lines))
	for i, line := range lines {
		data, _ := json.Marshal(line.Values) // what was decoded encodes
		if err := decode(line.Place, string(data), &rows[i]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func readPromptfoo(r *reading) error {
	out, err := decodePromptfoo(r.file)
	if err != nil || len(out.Results.Results) == 0 {
		return err
	}
	rows, err := promptfooArm(r, out.Results.Results)
	if err != nil {
		return err
	}
	r.Model = rows[0].Provider.ID
	r.Started = isoTime(out.Results.Timestamp)
	r.Sparse = true // a named score is there only where a test asserts it
	scores := map[string]any{}
	for _, row := range rows {
		maps.Copy(scores, row.scores())
	}
	axes, err := r.scorers(slices.Sorted(maps.Keys(scores)))
	if err != nil {
		return err
	}
	repeats := map[string]int{}
	cached, unnamedJudge := 0, false
	for i, row := range rows {
		id := row.caseID()
		repeats[id]++
		place := fmt.Sprintf("%s: result %d of this arm", r.name, i+1)
		c, err := row.cell(place, id, repeats[id], axes)
		c.Columns = r.caseColumns(oneColumn("description", row.TestCase.Description), row.TestCase.Metadata, row.Vars)
		if err := cmp.Or(err, r.add(place, c)); err != nil {
			return err
		}
		if promptfooJudges(r, row, out.Config.DefaultTest, axes) {
			unnamedJudge = true
		}
		if row.Response.Cached {
			cached++
		}
	}
	if unnamedJudge {
		r.note("the file does not name the model that judged, so it may be the one that was measured")
	}
	if cached > 0 {
		r.Replayed = true
		r.note("%d of %s came from promptfoo's cache: they are old replies of unknown age, not new ones; "+
			"run it with --no-cache",
			cached, text.Count(len(rows), "result"))
	}
	return nil
}

func (row promptfooRow) cell(place, id string, seed int, axes []string) (Cell, error) {
	c := newCell(id, seed)
	c.exchange(row.Prompt.Raw, spell(row.Response.Output))
	c.Question = fingerprint(row.Vars)
	c.Reason = row.fault()
	c.Truncated = row.Response.FinishReason == "length"
	c.Seconds = row.LatencyMs / 1000
	scores := row.scores()
	for _, axis := range axes {
		if err := c.score(place, axis, scores[axis]); err != nil {
			return c, err
		}
	}
	named := func(axis string) bool {
		_, has := scores[axis]
		return has
	}
	c.Unasked = c.Reason == "" && !slices.ContainsFunc(axes, named)
	return c, nil
}

// compareArms is 0 for rows of one provider and prompt.
func compareArms(a, b promptfooRow) int {
	return cmp.Or(a.PromptIdx-b.PromptIdx, cmp.Compare(a.provider(), b.provider()), cmp.Compare(a.prompt(), b.prompt()))
}

// promptfooArm returns the rows of one provider and prompt, in the tests' order.
func promptfooArm(r *reading, rows []promptfooRow) ([]promptfooRow, error) {
	slices.SortStableFunc(rows, func(a, b promptfooRow) int { return cmp.Or(compareArms(a, b), a.TestIdx-b.TestIdx) })
	var names []string
	arms := map[string][]promptfooRow{}
	current := ""
	for i, row := range rows {
		if i == 0 || compareArms(rows[i-1], row) != 0 {
			current = strings.TrimSpace(row.provider() + " " + text.Head(row.prompt(), 60))
			if arms[current] != nil {
				current += fmt.Sprintf(" (%d)", len(names)+1)
			}
			names = append(names, current)
		}
		arms[current] = append(arms[current], row)
	}
	name, err := r.armByPart(names, func(name string) []string {
		row := arms[name][0]
		return []string{row.Provider.ID, row.provider(), row.prompt()}
	})
	return arms[name], err
}

func (row promptfooRow) provider() string { return cmp.Or(row.Provider.Label, row.Provider.ID) }

func (row promptfooRow) prompt() string {
	return strings.TrimPrefix(cmp.Or(row.Prompt.Label, row.Prompt.Display), "["+row.Provider.ID+"] ")
}

// caseID is the same in every file. A test's index is not, and two tests may
// share a description.
func (row promptfooRow) caseID() string {
	if len(row.Vars) == 0 {
		return cmp.Or(row.TestCase.Description, fmt.Sprint("test-", row.TestIdx))
	}
	return cmp.Or(spell(row.Vars[caseColumn]), fingerprint(row.Vars))
}

func (row promptfooRow) scores() map[string]any {
	scores := map[string]any{}
	maps.Copy(scores, row.NamedScores)
	scores["success"] = row.Success
	scores[soleAxis] = row.Score
	return scores
}

// fault says why a row is no result. Error is filled for a failed assertion too.
func (row promptfooRow) fault() string {
	const callFailed = 2
	why := cmp.Or(spell(row.Response.Error), spell(row.Error))
	switch {
	case row.FailureReason != nil && *row.FailureReason == callFailed,
		spell(row.Response.Error) != "",
		row.FailureReason == nil && why != "" && row.GradingResult == nil && row.Response.Output == nil:
		return "error: " + text.Head(why, 200)
	case slices.ContainsFunc(row.GradingResult.all(), func(g promptfooGrade) bool { return g.Metadata.GraderError }):
		return "the judge gave no grade"
	}
	return ""
}

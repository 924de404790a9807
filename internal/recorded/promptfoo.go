package recorded

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

var promptfooFormat = format{name: "promptfoo", holds: isPromptfoo, read: readPromptfoo}

type promptfooResults struct {
	Timestamp string
	Results   []promptfooRow
}

type promptfooTest struct {
	Description string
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
	}
	Success, Score, Error any
	NamedScores           map[string]any
	FailureReason         *int
	GradingResult         *promptfooGrade
	LatencyMs             float64
}

type promptfooGrade struct {
	Assertion struct {
		Type     string
		Provider any
	}
	Metadata         struct{ GraderError bool }
	ComponentResults []promptfooGrade
}

// modelGraded are the starts of the assertion types that ask a model.
var modelGraded = strings.Fields(`llm-rubric model-graded factuality g-eval answer-relevance context-
	conversation-relevance select-best search-rubric`)

func isPromptfoo(f *file) bool {
	var wrapped map[string]json.RawMessage
	if f.alone && json.Unmarshal(f.first["results"], &wrapped) == nil {
		return wrapped["version"] != nil && wrapped["results"] != nil
	}
	return f.alone && f.has("version", "results", "stats")
}

func readPromptfoo(r *reading) error {
	var wrapper struct {
		Results promptfooResults
		Config  struct{ DefaultTest any }
	}
	var into any = &wrapper
	if strings.HasPrefix(string(r.first["results"]), "[") {
		into = &wrapper.Results
	}
	if err := decode(r.name, r.content, into); err != nil || len(wrapper.Results.Results) == 0 {
		return err
	}
	rows, err := promptfooArm(r, wrapper.Results.Results)
	if err != nil {
		return err
	}
	r.Model = rows[0].Provider.ID
	r.Started = isoTime(wrapper.Results.Timestamp)
	scores := map[string]any{}
	for _, row := range rows {
		maps.Copy(scores, row.scores())
	}
	axes, err := r.scorers(slices.Sorted(maps.Keys(scores)))
	if err != nil {
		return err
	}
	repeats := map[string]int{}
	cached := 0
	for i, row := range rows {
		id := row.caseID()
		repeats[id]++
		place := fmt.Sprintf("%s: result %d of this arm", r.name, i+1)
		c, err := row.cell(place, id, repeats[id], axes)
		if err := cmp.Or(err, r.add(place, c)); err != nil {
			return err
		}
		promptfooJudges(r, row, dig(wrapper.Config.DefaultTest, "options", "provider"), axes)
		if row.Response.Cached {
			cached++
		}
	}
	if cached > 0 {
		r.Replayed = true
		r.note("%d of %s came from promptfoo's cache: replays of unknown age, not new draws; run it with --no-cache",
			cached, text.Count(len(rows), "result"))
	}
	return nil
}

func (row promptfooRow) cell(place, id string, seed int, axes []string) (Cell, error) {
	c := newCell(id, seed)
	c.exchange(row.Prompt.Raw, spell(row.Response.Output))
	c.Question = fingerprint(row.Vars)
	c.Reason = row.fault()
	c.Seconds = row.LatencyMs / 1000
	scores := row.scores()
	for _, axis := range axes {
		if err := c.score(place, axis, scores[axis]); err != nil {
			return c, err
		}
	}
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
	// A provider or a prompt alone will do, if only one arm has it.
	fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		row := arms[name][0]
		return r.sel.Arm == "" || !slices.Contains([]string{row.Provider.ID, row.provider(), row.prompt()}, r.sel.Arm)
	})
	if len(fitting) == 1 {
		r.armUsed = true
		return arms[fitting[0]], nil
	}
	name, err := r.arm(names)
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

func (g *promptfooGrade) all() []promptfooGrade {
	if g == nil {
		return nil
	}
	grades := []promptfooGrade{*g}
	for _, part := range g.ComponentResults {
		grades = append(grades, part.all()...)
	}
	return grades
}

func promptfooJudges(r *reading, row promptfooRow, fallback any, axes []string) {
	testsJudge := cmp.Or(providerID(row.TestCase.Options.Provider), providerID(fallback))
	for _, g := range row.GradingResult.all() {
		kind := strings.TrimPrefix(g.Assertion.Type, "not-")
		if !slices.ContainsFunc(modelGraded, func(start string) bool { return strings.HasPrefix(kind, start) }) {
			continue
		}
		for _, axis := range axes {
			r.axes[axis] = verdict.Axis{Kind: cell.Judged}
		}
		judge := cmp.Or(providerID(g.Assertion.Provider), testsJudge)
		if judge != "" && shortID(judge) == shortID(row.Provider.ID) {
			r.stamp(stamp.SelfJudged)
		}
	}
}

// shortID spells openai:chat:gpt-4o as openai:gpt-4o, which is the same model.
func shortID(provider string) string { return strings.Replace(provider, ":chat:", ":", 1) }

func providerID(provider any) string {
	id, _ := provider.(string)
	return cmp.Or(id, spell(dig(provider, "id")), spell(dig(provider, "text", "id")))
}

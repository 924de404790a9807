package recorded

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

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
var modelGraded = strings.Fields("llm-rubric model-graded factuality g-eval answer-relevance context- conversation-relevance select-best search-rubric")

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
	rows, err := r.promptfooArm(wrapper.Results.Results)
	if err != nil {
		return err
	}
	r.Model, r.Started = rows[0].Provider.ID, isoTime(wrapper.Results.Timestamp)
	scores := map[string]any{}
	for _, row := range rows {
		maps.Copy(scores, row.scores())
	}
	axes, err := r.scorers(slices.Sorted(maps.Keys(scores)))
	if err != nil {
		return err
	}
	repeats, cached := map[string]int{}, 0
	for i, row := range rows {
		place, id := fmt.Sprintf("%s: result %d of this arm", r.name, i+1), row.caseID()
		repeats[id]++
		c := newCell(id, repeats[id])
		c.exchange(row.Prompt.Raw, spell(row.Response.Output))
		c.Question, c.Reason, c.Seconds = fingerprint(row.Vars), row.fault(), row.LatencyMs/1000
		for _, axis := range axes {
			err = cmp.Or(err, c.score(place, axis, row.scores()[axis]))
		}
		if err := cmp.Or(err, r.add(place, c)); err != nil {
			return err
		}
		r.promptfooJudges(row, dig(wrapper.Config.DefaultTest, "options", "provider"), axes)
		if row.Response.Cached {
			cached++
		}
	}
	if r.Replayed = cached > 0; r.Replayed {
		r.note("%d of %s came from promptfoo's cache: replays of unknown age, not new draws; run it with --no-cache", cached, text.Count(len(rows), "result"))
	}
	return nil
}

// promptfooArm returns the rows of one provider and prompt, in the tests' order.
func (r *reading) promptfooArm(rows []promptfooRow) ([]promptfooRow, error) {
	slices.SortStableFunc(rows, func(a, b promptfooRow) int {
		return cmp.Or(a.PromptIdx-b.PromptIdx, cmp.Compare(a.provider(), b.provider()), cmp.Compare(a.prompt(), b.prompt()), a.TestIdx-b.TestIdx)
	})
	var names []string
	arms := map[string][]promptfooRow{}
	for i, row := range rows {
		if before := rows[max(i-1, 0)]; i == 0 || before.PromptIdx != row.PromptIdx || before.provider() != row.provider() || before.prompt() != row.prompt() {
			name := strings.TrimSpace(row.provider() + " " + text.Head(row.prompt(), 60))
			if arms[name] != nil {
				name += fmt.Sprintf(" (%d)", len(names)+1)
			}
			names = append(names, name)
		}
		arms[names[len(names)-1]] = append(arms[names[len(names)-1]], row)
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
	scores["success"], scores[soleAxis] = row.Success, row.Score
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

func (r *reading) promptfooJudges(row promptfooRow, fallback any, axes []string) {
	for _, g := range row.GradingResult.all() {
		kind := strings.TrimPrefix(g.Assertion.Type, "not-")
		if !slices.ContainsFunc(modelGraded, func(start string) bool { return strings.HasPrefix(kind, start) }) {
			continue
		}
		for _, axis := range axes {
			r.axes[axis] = verdict.Axis{Kind: judged}
		}
		judge := cmp.Or(providerID(g.Assertion.Provider), providerID(row.TestCase.Options.Provider), providerID(fallback))
		// openai:chat:gpt-4o is openai:gpt-4o.
		if judge != "" && strings.Replace(judge, ":chat:", ":", 1) == strings.Replace(row.Provider.ID, ":chat:", ":", 1) {
			r.stamp(SelfJudged)
		}
	}
}

func providerID(provider any) string {
	id, _ := provider.(string)
	return cmp.Or(id, spell(dig(provider, "id")), spell(dig(provider, "text", "id")))
}

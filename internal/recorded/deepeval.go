package recorded

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

var deepEvalFormat = format{name: "DeepEval", holds: isDeepEval, read: readDeepEval}

// successAxis says whether a case passed all its metrics.
const successAxis = "success"

type deepEvalRun struct {
	// Wrapped is the run itself, in .deepeval/.latest_test_run.json.
	Wrapped                 *deepEvalRun `json:"testRunData"`
	TestCases               []deepEvalCase
	ConversationalTestCases []deepEvalCase
	Hyperparameters         map[string]any
}

type deepEvalCase struct {
	Name                                         string
	Input, ActualOutput, ExpectedOutput, Context any
	Scenario, ExpectedOutcome, UserDescription   any
	Turns                                        []struct{ Role, Content string }
	Success                                      any
	Metadata, AdditionalMetadata, Tags           any
	MetricsData                                  []deepEvalGrade
	// The case's runDuration and evaluationCost are the judge's, and these are the agent's.
	TokenCost, InputTokenCount, OutputTokenCount, CompletionTime any
}

// numberedName is what DeepEval calls a case that has no name, after its place in the run.
var numberedName = regexp.MustCompile(`^(conversational_)?test_case_\w+$`)

func isDeepEval(f *file) bool {
	var wrapped map[string]json.RawMessage
	if f.alone && json.Unmarshal(f.first["testRunData"], &wrapped) == nil {
		return wrapped["testCases"] != nil
	}
	return f.alone && f.has("testCases", "metricsScores")
}

func readDeepEval(r *reading) error {
	run := &deepEvalRun{}
	if err := decode(r.name, r.content, run); err != nil {
		return err
	}
	run = cmp.Or(run.Wrapped, run)
	cases := slices.Concat(run.TestCases, run.ConversationalTestCases)
	r.sel.Scorer = metricAxis(r.sel.Scorer)
	metrics := deepEvalMetrics(cases)
	if err := run.describe(r, metrics); err != nil {
		return err
	}
	ids := deepEvalIDs(cases)
	r.Sparse = true // cases may have different metrics, but a judge's error must not pass for that
	var trials []trial
	repeats := map[string]int{}
	for i, c := range cases {
		repeats[ids[i]]++
		t := trial{Cell: newCell(ids[i], repeats[ids[i]]), place: fmt.Sprintf("%s: test case %d", r.name, i+1)}
		if err := c.fill(&t, metrics); err != nil {
			return err
		}
		t.Columns = r.caseColumns(oneColumn("tags", c.Tags), c.AdditionalMetadata, c.Metadata)
		trials = append(trials, t)
		r.Sparse = r.Sparse && !slices.ContainsFunc(c.MetricsData, deepEvalGrade.lacksScore)
		switch own := c.metrics(); {
		case metrics[r.sel.Scorer] != nil:
			trials[i].Unasked = !slices.Contains(own, r.sel.Scorer)
		case len(own) > 0:
			// DeepEval may skip a metric for a reply that lacks something, and success is then easier.
			r.Versions[t.CaseID] = strings.Join(own, " ")
		}
	}
	if len(repeats) < len(cases) {
		r.note("test cases with the same name and input are read as repeats: %d make %s",
			len(cases), text.Count(len(repeats), "case"))
	}
	return addTrials(r, trials)
}

// describe says what the metrics that are wanted measure, and who judged them.
func (run *deepEvalRun) describe(r *reading, metrics map[string]*deepEvalMetric) error {
	models := run.models()
	if len(models) == 1 {
		r.Model = models[0]
	}
	test := map[string]any{}
	var judges []string
	for _, axis := range slices.Sorted(maps.Keys(metrics)) {
		if metrics[r.sel.Scorer] != nil && axis != r.sel.Scorer {
			continue
		}
		m := metrics[axis]
		if err := m.describe(r, axis); err != nil {
			return err
		}
		test[axis] = []any{m.better(), m.settings}
		judges = slices.AppendSeq(judges, maps.Keys(m.judges))
	}
	r.Test = fingerprint(test)
	if len(judges) == 0 {
		return nil
	}
	r.axes[successAxis] = verdict.Axis{Kind: cell.Judged}
	if len(models) == 0 {
		r.note("no hyperparameter names the agent's model, so it is unknown whether it was also the judge")
	}
	for _, model := range models {
		if slices.ContainsFunc(judges, func(judge string) bool { return sameModel(judge, model) }) {
			r.selfJudged(inBothRoles(model))
		}
	}
	return nil
}

var (
	modelParameter = regexp.MustCompile(`model|llm`)
	otherModel     = regexp.MustCompile(`judge|eval|grad|metric|embed`)
)

// models are those that the user logged as the agent's.
func (run *deepEvalRun) models() (models []string) {
	for _, name := range slices.Sorted(maps.Keys(run.Hyperparameters)) {
		model, named := run.Hyperparameters[name].(string)
		if named && modelParameter.MatchString(tidy(name)) && !otherModel.MatchString(tidy(name)) {
			models = append(models, model)
		}
	}
	return models
}

// deepEvalIDs gives each case an id that does not depend on the order.
// Under pytest, all the cases of one test function have its name.
func deepEvalIDs(cases []deepEvalCase) (ids []string) {
	asked, shared := map[string]string{}, map[string]bool{}
	for _, c := range cases {
		question := c.question()
		if earlier, seen := asked[c.Name]; seen && earlier != question {
			shared[c.Name] = true
		}
		asked[c.Name] = question
	}
	for _, c := range cases {
		switch {
		case c.Name == "" || numberedName.MatchString(c.Name):
			ids = append(ids, c.question())
		case shared[c.Name]:
			ids = append(ids, c.Name+"/"+c.question())
		default:
			ids = append(ids, c.Name)
		}
	}
	return ids
}

// question covers what a case fixes beforehand. A conversation's later turns depend on the agent.
func (c deepEvalCase) question() string {
	opening := ""
	for _, turn := range c.Turns {
		if turn.Role == "user" && c.Scenario == nil {
			opening = cmp.Or(opening, turn.Content)
		}
	}
	return fingerprint(c.Input, c.ExpectedOutput, c.Context, c.Scenario, c.ExpectedOutcome, c.UserDescription, opening)
}

// metrics are the axes of those that were tried on the case.
func (c deepEvalCase) metrics() (axes []string) {
	for _, g := range c.MetricsData {
		axes = append(axes, metricAxis(g.Name))
	}
	slices.Sort(axes)
	return axes
}

func (c deepEvalCase) fill(t *trial, metrics map[string]*deepEvalMetric) error {
	t.Question = c.question()
	t.tokens = amount(c.InputTokenCount) + amount(c.OutputTokenCount)
	t.cost = amount(c.TokenCost)
	t.seconds = amount(c.CompletionTime)
	t.exchange(spell(c.Input), spell(c.ActualOutput))
	for _, turn := range c.Turns {
		t.say(turn.Role, cell.Message, "", turn.Content)
	}
	failed, ungraded := false, ""
	for _, g := range c.MetricsData {
		if g.lacksScore() {
			ungraded = fmt.Sprintf("the metric %s gave no score: %s", g.Name, g.Error)
			continue
		}
		failed = failed || g.Success != nil && !*g.Success && !g.Flaky
		if err := g.keep(t, metrics); err != nil {
			return err
		}
	}
	saidNothing := strings.TrimSpace(t.Text) == ""
	switch {
	case saidNothing && ungraded != "": // metrics refuse an empty reply
		t.agentFailed("the reply is empty")
	case ungraded != "" && len(t.Reported) == 0:
		t.setupFailed(ungraded)
	case failed:
	// DeepEval fails a case for its judge's error, and passes one for which it skipped every metric.
	case ungraded != "", len(c.MetricsData) == 0:
		return nil
	}
	return t.score(t.place, successAxis, c.Success)
}

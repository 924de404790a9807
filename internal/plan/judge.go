package plan

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workshop"
)

// A Judge gives a plan's labels.
type Judge struct {
	Hash  string          // of its model, or [cell.Human]
	Model *provider.Model // nil for people, and for a stored run's judge
	Own   bool            // the spec names none, so an arm's own model judges
}

// Human reports whether people label.
func (j *Judge) Human() bool { return j.Hash == cell.Human }

// Rubrics are those of every scene.
func (p *Plan) Rubrics() (rubrics []*scene.Rubric) {
	for _, s := range p.Scenes {
		rubrics = append(rubrics, s.Rubrics...)
	}
	return rubrics
}

// JudgeAnew gives a stored run's plan the judge that its spec now names, if it names one.
func (p *Plan) JudgeAnew() error {
	switch {
	case len(p.Rubrics()) == 0:
	case p.Spec.HumanJudge:
		p.Judge = &Judge{Hash: cell.Human}
	case p.Spec.Judge != nil:
		m, err := provider.Load(*p.Spec.Judge)
		if err != nil {
			return err
		}
		p.Judge = &Judge{Hash: m.Hash, Model: m}
	}
	return nil
}

// loadJudge finds one judge for all arms, or their scores could not be compared.
func (l loader) loadJudge() error {
	if err := l.JudgeAnew(); err != nil {
		return err
	}
	if l.Judge != nil || len(l.Rubrics()) == 0 {
		return nil
	}
	arms := append(slices.Clone(l.Candidates()), l.Arms[0])
	i := slices.IndexFunc(arms, hasOneModel)
	if i < 0 {
		return fault.At(l.Rubrics()[0].Axis.Place, "needs a judge, and no arm has a model to be one").
			Hint(`add judge: {endpoint: "...", name: "..."}, or judge: "human"`)
	}
	spec := arms[i].Needs().Model.Model
	spec.Params = fitToJudge(spec.Params)
	m, err := provider.Load(spec)
	if err != nil {
		return err
	}
	l.Judge = &Judge{Hash: m.Hash, Model: m, Own: true}
	return nil
}

// hasOneModel is false for a proxy that leaves the choice of model to its command.
func hasOneModel(a *arm.Arm) bool {
	m := a.Needs().Model
	return m != nil && m.IsOneModel()
}

// answerParams shape an arm's answers in ways that a judge's must not follow.
var answerParams = []string{
	"stop", "stop_sequences", "grammar", "json_schema", "response_format", "output_config", "text",
	"logit_bias", "tools", "tool_choice",
}

// fitToJudge drops the params that shape an arm's answers, and leaves room for a reason.
func fitToJudge(params map[string]json.RawMessage) map[string]json.RawMessage {
	params = maps.Clone(params)
	for _, name := range answerParams {
		delete(params, name)
	}
	for _, name := range []string{"max_tokens", "max_completion_tokens", "max_output_tokens"} {
		if most, err := strconv.Atoi(string(params[name])); err == nil && most > 0 && most < 512 {
			params[name] = json.RawMessage("512")
		}
	}
	return params
}

// PlainLikeness says how the spec alone shows that the judge is an arm's model, or is empty.
func (p *Plan) PlainLikeness() string {
	if p.Judge == nil || p.Judge.Model == nil {
		return ""
	}
	if p.Judge.Own {
		return "the spec names no judge, so an arm's own model judges"
	}
	for _, a := range p.Arms {
		m := a.Needs().Model
		if m == nil {
			continue
		}
		if likeness := p.Judge.Model.Identity().Likeness(a.Name, m.Identity()); likeness != "" {
			return likeness
		}
	}
	return ""
}

// ExamLedger is the folder of the ledger that keeps the judge's exams. A real judge's are in the
// workshop's, also when the arms are simulated.
func (p *Plan) ExamLedger() string {
	if p.Judge.Model != nil && p.Judge.Model.Simulated() {
		return filepath.Join(p.Runs, workshop.Ledger)
	}
	return filepath.Join(p.Workshop, workshop.Ledger)
}

package recorded

import (
	"cmp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/verdict"
)

type promptfooGrade struct {
	Assertion struct {
		Type     string
		Provider any
	}
	Metadata         struct{ GraderError bool }
	ComponentResults []promptfooGrade
}

// modelGraded are the starts of the assertion types whose score a model gives.
var modelGraded = strings.Fields(`llm-rubric agent-rubric search-rubric model-graded factuality g-eval
	answer-relevance context- conversation-relevance select-best trajectory:goal-success promptfoo:redteam:
	classifier moderation pi`)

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

// promptfooJudges marks the axes as judged if a model graded the row. It reports whether that model goes unnamed.
func promptfooJudges(r *reading, row promptfooRow, defaults any, axes []string) (unnamed bool) {
	testsJudge := cmp.Or(providerID(row.TestCase.Options.Provider),
		providerID(dig(defaults, "options", "provider")), providerID(dig(defaults, "provider")))
	for _, g := range row.GradingResult.all() {
		kind := strings.TrimPrefix(g.Assertion.Type, "not-")
		if !slices.ContainsFunc(modelGraded, func(start string) bool { return strings.HasPrefix(kind, start) }) {
			continue
		}
		for _, axis := range axes {
			r.axes[axis] = verdict.Axis{Kind: cell.Judged}
		}
		judge := cmp.Or(providerID(g.Assertion.Provider), testsJudge)
		if judge == "" {
			unnamed = true
		} else if strings.HasSuffix(":"+shortID(row.Provider.ID), ":"+shortID(judge)) {
			r.selfJudged(inBothRoles(judge))
		}
	}
	return unnamed
}

// shortID spells openai:chat:gpt-4o as openai:gpt-4o, which is the same model.
func shortID(provider string) string { return strings.Replace(provider, ":chat:", ":", 1) }

// providerID is only the model's name for a provider that promptfoo had loaded, as it then writes no id.
func providerID(provider any) string {
	id, _ := provider.(string)
	if ofText := dig(provider, "text"); ofText != nil {
		id = providerID(ofText)
	}
	return cmp.Or(id, spell(dig(provider, "id")), spell(dig(provider, "modelName")))
}

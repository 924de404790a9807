package gatelist

import (
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/audit"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A rule has the Words that end the sentence "A candidate is accepted if it".
type rule struct{ Name, Words string }

// rulesOf gives the rules that were frozen, or else those that are written.
func rulesOf(f audit.Finding) (rules []rule) {
	switch {
	case f.Lock != nil:
		for _, r := range f.Lock.Rules {
			rules = append(rules, rule{r.Name, inWords(asWritten(r))})
		}
	case f.Gate != nil:
		for _, r := range f.Gate.Rules {
			rules = append(rules, rule{r.Name, inWords(r)})
		}
	}
	if isAsWritten(f) && f.Gate.Slices.Name != "" {
		rules = append(rules, rule{"slices", "is not shown to be worse on any value of " + f.Gate.Slices.Name})
	}
	return rules
}

// isAsWritten reports whether the gate's file can be believed: it is not frozen, or has not changed since.
func isAsWritten(f audit.Finding) bool {
	return f.Gate != nil && (f.Lock == nil || f.Lock.Gate == f.Gate.Hash)
}

func asWritten(frozen gates.Rule) specs.Rule {
	r := specs.Rule{Question: frozen.Question, Where: frozen.Where}
	if m := frozen.Measure; m != nil {
		r.Axis, r.Test, r.Clip = m.Axis.Name, string(m.Test), m.Clip
		r.Threshold = specs.Amount{Value: m.Threshold, Percent: m.Axis.Unbounded() && m.Test.Paired()}
	}
	return r
}

// demands has a rule's axis first and its threshold second.
var demands = map[verdict.Test]string{
	verdict.Beats:       "is shown to be better than the incumbent on %[1]s",
	verdict.BeatsBy:     "is shown to be better on %[1]s, and measures %[2]s or more better",
	verdict.HoldsWithin: "is shown to be at most %[2]s worse on %[1]s",
	verdict.AtLeast:     "is shown to have at least %[2]s on %[1]s",
	verdict.AtMost:      "is shown to have at most %[2]s on %[1]s",
}

func inWords(r specs.Rule) string {
	if r.Axis == "" {
		return "has a person's signature on: " + r.Question
	}
	test := verdict.Test(r.Test)
	_, threshold, _ := strings.Cut(conclude.Asks(test, r.Threshold.Value, r.Threshold.Percent), " ")
	words := fmt.Sprintf(demands[test], r.Axis, threshold)
	if r.Where != "" {
		words += ", where " + scene.SpellWhere(r.Where)
	}
	if r.Clip > 0 || r.Threshold.Percent {
		words += ", in the typical unit"
	}
	if r.Question != "" || r.Band.Value != 0 {
		words += "; a person must sign for its quoted band"
	}
	return words
}

// methodOf says in a few sentences how the gate tests a candidate. It is empty if the gate's file cannot be believed.
func methodOf(f audit.Finding) (sentences []string) {
	if !isAsWritten(f) {
		return nil
	}
	g := f.Gate
	add := func(applies bool, format string, args ...any) {
		if applies {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	add(g.Running, "The running test, made after every unit.")
	add(!g.Running && g.Looks > 1, "The fixed test, made at %d looks.", g.Looks)
	add(!g.Running && g.Looks <= 1, "The fixed test, made once, on the whole grid.")
	add(g.Futility || g.Predict, "A candidate that is unlikely to pass is stopped early.")
	add(g.Unit.Kind == "cell", "A unit is a case on one seed.")
	add(g.Unit.Column != "", "A unit is the cases that share a value of %s.", g.Unit.Column)
	add(g.Units > 0, "A run plans %d units.", g.Units)
	add(g.FreshAttempts, "Each attempt gets fresh units.")
	add(g.Reuse > 0, "The incumbent's plays may be reused.")
	if c := g.Choose; c != nil {
		add(c.By == specs.FirstOf, "Candidates play in turn, until one is accepted.")
		add(c.By != specs.FirstOf, "Of several that are accepted, it chooses the one with the %s %s.", c.By, c.Axis)
	}
	return sentences
}

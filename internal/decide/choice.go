package decide

import (
	"cmp"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// choice ranks the candidates that pass, given the rows of the gate. It is nil under a gate that does not choose.
func choice(e *Evidence, rows []results.Row) *results.Choice {
	t := e.Terms
	choose := t.Gate.Choose
	if choose == nil {
		return nil
	}
	c := &results.Choice{By: choose.By, Axis: choose.Axis, Contenders: []results.Contender{}}
	if choose.By == specs.FirstOf {
		rankByTurn(e, rows, c)
	} else {
		rankByAxis(e, rows, c)
	}
	return c
}

func isUnresolved(rows []results.Row, arm string) bool {
	var outcomes []verdict.Verdict
	for _, r := range rows {
		if r.Arm == arm {
			outcomes = append(outcomes, r.Outcome)
		}
	}
	return verdict.Worst(outcomes) == verdict.Unresolved
}

func rankByTurn(e *Evidence, rows []results.Row, c *results.Choice) {
	var unresolved []string
	for _, arm := range admit.Turns(e.Terms) {
		switch name := e.Terms.Plan.Arms[arm].Name; {
		case !board.HasBegun(e.Board, arm) && board.HasCells(e.Board, arm):
			// It played only under a judge that was then replaced, of which the record warns.
		case !board.HasBegun(e.Board, arm):
			c.Unplayed = append(c.Unplayed, name)
		case passes(rows, name):
			c.Contenders = append(c.Contenders, results.Contender{Arm: name, Unresolved: slices.Clone(unresolved)})
		case isUnresolved(rows, name):
			unresolved = append(unresolved, name)
		}
	}
}

// An entrant is a candidate with its value in each unit that it played, in the grid's order.
type entrant struct {
	name   string
	values []float64
}

// rankByAxis leaves equal candidates in the spec's order. One that has no score comes last.
func rankByAxis(e *Evidence, rows []results.Row, c *results.Choice) {
	// The worst score may lie at the end that the choice prefers, and a failure must not win it.
	b := board.WithoutWorst(e.Board)
	var contenders, unresolved []entrant
	var unscored []results.Contender
	for arm := 1; arm < len(e.Terms.Plan.Arms); arm++ {
		x := entrant{e.Terms.Plan.Arms[arm].Name, valuesToChoose(e, b, arm, c)}
		hasScore := slices.ContainsFunc(x.values, func(value float64) bool { return !math.IsInf(value, 0) })
		switch {
		case passes(rows, x.name) && hasScore:
			contenders = append(contenders, x)
		case passes(rows, x.name):
			unscored = append(unscored, results.Contender{Arm: x.name})
		case isUnresolved(rows, x.name):
			unresolved = append(unresolved, x)
		}
	}
	means, units := meansOnSharedUnits(contenders)
	c.Units = units
	for n, own := range contenders {
		contender := results.Contender{Arm: own.name, Value: conclude.Finite(means[n])}
		for _, other := range unresolved {
			both, shared := meansOnSharedUnits([]entrant{other, own})
			if shared > 0 && preferred(c, both[0], both[1]) < 0 {
				contender.Unresolved = append(contender.Unresolved, other.name)
			}
		}
		c.Contenders = append(c.Contenders, contender)
	}
	if units > 0 {
		byValue := func(a, b results.Contender) int { return preferred(c, *a.Value, *b.Value) }
		slices.SortStableFunc(c.Contenders, byValue)
	}
	c.Contenders = append(c.Contenders, unscored...)
}

// preferred orders two values, the one that the choice prefers first.
func preferred(c *results.Choice, a, b float64) int {
	if c.By == specs.Highest {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

// valuesToChoose settles each doubt against the candidate. On an unbounded axis that may give an infinite value.
func valuesToChoose(e *Evidence, b *board.Board, arm int, c *results.Choice) (values []float64) {
	axis := e.Terms.Plan.Axes[e.Board.Axis(c.Axis)]
	comparison := board.Comparison{Board: b, Arm: arm, Rule: describingRule(arm, axis)}
	for _, u := range testedUnits(e, comparison) {
		if c.By == specs.Highest {
			values = append(values, u.Candidate.Low)
		} else {
			values = append(values, u.Candidate.High)
		}
	}
	return values
}

// meansOnSharedUnits takes only the units in which all have a finite value.
// By totals, or by means over other units, a candidate that stopped early could look the cheapest.
func meansOnSharedUnits(entrants []entrant) (means []float64, units int) {
	if len(entrants) == 0 {
		return nil, 0
	}
	means = make([]float64, len(entrants))
	for unit := range entrants[0].values {
		lacks := func(x entrant) bool { return unit >= len(x.values) || math.IsInf(x.values[unit], 0) }
		if slices.ContainsFunc(entrants, lacks) {
			continue
		}
		units++
		for n, x := range entrants {
			means[n] += x.values[unit]
		}
	}
	for n := range means {
		means[n] /= float64(units)
	}
	return means, units
}

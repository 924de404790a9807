package runner

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func (l *line) budgeted() bool { return l.Spec.Budget.USD > 0 || l.Spec.Budget.Tokens > 0 }

// payer names an arm, or after the last one the judge, and gives its model.
func (l *line) payer(who int) (name, hash string, model *provider.Model) {
	if who == len(l.Arms) {
		return "the judge", l.Judge.Hash, l.Judge.Model
	}
	return l.Arms[who].Name, l.Arms[who].Hash, l.Arms[who].Needs().Model
}

// affordable holds a run whose spending could not be counted, and one that is
// measured to cost more than its budget before it has started.
func (l *line) affordable() error {
	if !l.budgeted() || l.final != nil {
		return nil
	}
	board := l.board
	defer func() { l.board = board }()
	l.board = newBoard(l.Plan, l.grid, l.idle())
	outlays := l.outlays()
	var unmeasured []string
	for _, o := range outlays {
		_, _, model := l.payer(o.payer)
		switch {
		case o.payer < len(l.Arms) && !l.Arms[o.payer].Traits().GivesUsage:
			return l.uncountable(o.payer, `set output: "json" on it, and have it print its usage`)
		case l.Spec.Budget.USD > 0 && model != nil && model.Price == nil && o.Cost == nil:
			return l.uncountable(o.payer, "give its model a price: {input, output}, in dollars for a million tokens, or zeros if it is free")
		case !o.Measured:
			unmeasured = append(unmeasured, o.Arm)
		}
	}
	if l.journal.Header != nil {
		return nil
	}
	if total := measuredSum(outlays); l.exceeds(total) {
		var bases []string
		for _, o := range outlays {
			bases = append(bases, o.Arm+": "+o.Basis)
		}
		return held(verdict.HeldAtBudget, "raise the budget in the spec, to about "+l.spell(withRoom(total))+"; or play a smaller grid. Nothing has been spent",
			"the whole grid would take about %s, and the budget is %s\n%s", l.spell(total), l.spell(l.limit()), strings.Join(bases, "\n"))
	}
	if unmeasured != nil {
		l.opt.Note("there is no measured figure for " + text.List(unmeasured, 10) + ", so the budget is checked as the cells come in")
	}
	return nil
}

func (l *line) uncountable(who int, way string) *verdict.Hold {
	name, _, _ := l.payer(who)
	return held(verdict.HeldAtBudget, way+"; or remove the budget", "%s: what %s spends cannot be counted", l.Spec.Budget.Place, name)
}

func (l *line) limit() amount { return amount{l.Spec.Budget.Tokens, l.Spec.Budget.USD} }

func (l *line) exceeds(a amount) bool {
	limit := l.limit()
	return limit[0] > 0 && a[0] > limit[0]*(1+1e-9) || limit[1] > 0 && a[1] > limit[1]*(1+1e-9)
}

// spell gives the parts of an amount that the budget limits.
func (l *line) spell(a amount) string {
	var parts []string
	if l.Spec.Budget.USD > 0 {
		parts = append(parts, "$"+text.Number(a[1]))
	}
	if l.Spec.Budget.Tokens > 0 {
		parts = append(parts, fmt.Sprintf("%.0f tokens", math.Ceil(a[0])))
	}
	return strings.Join(parts, " and ")
}

func withRoom(a amount) amount { return amount{a[0] * 1.2, a[1] * 1.2} }

func measuredSum(outlays []Outlay) (sum amount) {
	for _, o := range outlays {
		if a, _ := amountOf(chat.Usage{Tokens: o.Tokens, Cost: o.Cost}); o.Measured {
			sum = amount{sum[0] + a[0], sum[1] + a[1]}
		}
	}
	return sum
}

// openPurse starts from what the journal has spent, and from its dearest cells.
func (l *line) openPurse() error {
	if !l.budgeted() {
		return nil
	}
	if l.purse = newPurse(l.Spec.Budget, l.journal.Spent(), len(l.Arms)+1); l.journal.Header == nil {
		l.purse.spent = amount{}
	}
	for who, a := range l.Arms {
		l.purse.payers[who].free = a.Traits().Recorded
	}
	for _, i := range l.cellsWhere(func(c summary) bool { return c.status != "" }) {
		play, _, err := l.journal.Cell(l.board.key(i))
		if err != nil {
			return err
		}
		// It was played before its model had a price, and its split into input and output is not kept.
		if m := l.Arms[i%l.board.arms].Needs().Model; m != nil && m.Price != nil && play.Cost == nil && play.Tokens != nil {
			play.Cost = new(*play.Tokens * max(m.Price.Input, m.Price.Output) / 1e6)
			l.purse.spent[1] += *play.Cost
		}
		l.purse.learn(i%l.board.arms, l.board.task(i).Case.Size(), play.Usage, play.Status == cell.Done)
		for _, r := range l.board.task(i).Scene.Rubrics {
			label, _ := l.journal.Label(play.Key, r.Axis.Name)
			l.purse.learn(len(l.Arms), sizeOf(l.board.task(i).Scene.Show(r, play)), label.Usage, false)
		}
	}
	return nil
}

func (l *line) outOfBudget(short shortfall) *verdict.Hold {
	if short.uncounted {
		return l.uncountable(short.payer, "its replies leave out what the budget limits; have them give usage.tokens for tokens, and usage.cost for dollars")
	}
	// Failed cells cost too, so the rest is at least the like of all that was played.
	spent, rest, tally := l.purse.spent, l.outlays(), l.board.tally()
	more, played := measuredSum(rest), float64(max(1, tally.Done+tally.Failed))
	var enough amount
	for i := range enough {
		enough[i] = max(spent[i]+max(more[i], short.need[i]), spent[i]/played*float64(tally.Planned))
	}
	next, why := "raise the budget in the spec", "and the next call could cross it"
	if !slices.ContainsFunc(rest, func(o Outlay) bool { return !o.Measured }) {
		next += ", to about " + l.spell(withRoom(enough)) + " for the whole grid"
	}
	if l.exceeds(spent) {
		why = "as cells took more than any before them"
	}
	return held(verdict.HeldAtBudget, next+", then "+resume, "%s of the budget of %s is spent, %s: %s", l.spell(spent), l.spell(l.limit()), why, l.progressSoFar())
}

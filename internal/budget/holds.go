package budget

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// margin is the room that a suggested budget leaves above the forecast.
const margin = 1.2

// IsUncountable reports whether a held record's reason is that some payer's spending cannot be counted.
// Raising the budget would not help such a run.
func IsUncountable(reason string) bool { return strings.HasSuffix(reason, "spends cannot be counted") }

func (f Forecast) limit() Limit { return Limit(f.Plan.Spec.Budget) }

func (f Forecast) uncountable(payer Payer) hold.Reason {
	return hold.Because(verdict.HeldAtBudget, "%s: what %s spends cannot be counted", f.limit().Place, payer.Name)
}

// wayToUsage puts first the way that keeps a run which has started. A changed arm would make a new one.
func (f Forecast) wayToUsage(way string, started bool) string {
	if !started {
		return way + "; or remove the budget"
	}
	next := "remove the budget, then " + hold.Resume + "\nor " + way
	if f.Gate != nil && !f.Gate.Standing {
		next += ". If that changes an arm, it makes a new run, which needs another attempt or a new gate"
	}
	return next
}

// Affordable holds a run whose spending could not be counted. If the run has not
// started, it also holds one that is measured to cost more than its budget.
func (f Forecast) Affordable(started bool, note func(string)) error {
	outlays := f.Outlays()
	var unmeasured []string
	for _, o := range outlays {
		if o.arm != nil && !o.arm.Traits().GivesUsage && !o.arm.Traits().Recorded {
			return f.uncountable(o.Payer).Next(f.wayToUsage(o.arm.WayToReport("usage"), started))
		}
		if f.limit().USD > 0 && o.model != nil && !o.rates.Set() && o.Cost == nil {
			return f.uncountable(o.Payer).
				Next(provider.WayToPrice(o.model) + ", or zeros if it is free; or remove the budget")
		}
		if !o.Measured {
			unmeasured = append(unmeasured, o.Payer.Name)
		}
	}
	if started {
		return nil
	}
	if err := f.wholeGridFits(outlays); err != nil {
		return err
	}
	if unmeasured != nil {
		note("there is no measured figure for " + text.List(unmeasured, 10) +
			", so the budget is checked as the cells come in")
	}
	return nil
}

func (f Forecast) wholeGridFits(outlays []Outlay) error {
	limit, grid := f.limit(), measuredSum(outlays)
	// A run starts with its first done cell, and cells may have failed before that.
	spent := AmountOf(f.Account.Spent())
	if grid == (Amount{}) || !limit.crossedBy(grid.plus(spent)) {
		return nil
	}
	var bases []string
	for _, o := range outlays {
		bases = append(bases, o.Payer.Name+": "+o.Basis)
	}
	soFar := "Nothing has been spent"
	if spent != (Amount{}) {
		soFar = "Cells that failed or were lost have taken " + limit.spell(spent)
	}
	enough := limit.spell(grid.times(margin).plus(spent))
	return hold.Because(verdict.HeldAtBudget, "the whole grid would take about %s, and the budget is %s\n%s",
		limit.spell(grid), limit, strings.Join(bases, "\n")).
		Next("raise the budget in the spec, to about " + enough + f.orSmallerGrid() + ". " + soFar)
}

// orSmallerGrid is empty once a run has started under the gate, whose lock then fixes the grid.
func (f Forecast) orSmallerGrid() string {
	if f.Gate == nil {
		return "; or play a smaller grid"
	}
	gate := disk.Rel(f.Plan.Workshop, f.Gate.Path)
	if slices.ContainsFunc(f.Ledger.Starts, func(s *ledger.Start) bool { return s.Gate == gate }) {
		return ""
	}
	return "; or make the grid smaller, then " + text.Command("freeze", text.Path(f.Plan.Spec.Path))
}

func measuredSum(outlays []Outlay) (sum Amount) {
	for _, o := range outlays {
		if o.Measured {
			sum = sum.plus(AmountOf(chat.Usage{Tokens: o.Tokens, Cost: o.Cost}))
		}
	}
	return sum
}

// OutOfBudget is the hold of a run that met a shortfall once so much was spent.
func (f Forecast) OutOfBudget(short Shortfall, spent Amount) *verdict.Hold {
	if short.Uncounted {
		return f.uncountable(short.Payer).Next(f.wayToUsage(f.wayToCount(short.Payer), true))
	}
	limit, rest := f.limit(), f.Outlays()
	next := "raise the budget in the spec"
	if !slices.ContainsFunc(rest, func(o Outlay) bool { return !o.Measured }) {
		byForecast := spent.plus(measuredSum(rest).atLeast(short.Need))
		byShare := spent.plus(f.restAtTheMean(spent))
		next += ", to about " + limit.spell(byForecast.atLeast(byShare).times(margin)) + " for the whole grid"
	}
	why := "and the next call could cross it"
	if limit.crossedBy(spent) {
		why = "as cells took more than any before them"
	}
	next += ", then " + hold.Resume
	if short.Stopped {
		why = "and a cell of " + short.Payer.Name + " was ended before its next call"
		next += "\nif that agent may never stop, also lower the spec's timeout. A cell that times out fails"
	}
	return hold.Because(verdict.HeldAtBudget, "%s of the budget of %s is spent, %s: %s",
		limit.spell(spent), limit, why, board.Progress(f.Board)).
		Next(next)
}

// wayToCount is for a payer whose answers have not said what they took.
func (f Forecast) wayToCount(payer Payer) string {
	const way = "make its replies report what the budget limits: usage.tokens for tokens, usage.cost for dollars"
	if payer == User {
		return "give the conversation a model whose server counts its tokens"
	}
	i := slices.IndexFunc(f.Plan.Arms, func(a *arm.Arm) bool { return Arm(a.Name) == payer })
	if i < 0 {
		return way
	}
	const throughProxy = "check that its calls go through its proxy, and that its server counts their tokens"
	switch a := f.Plan.Arms[i]; {
	case a.Traits().Proxied && f.limit().USD == 0:
		return throughProxy
	case a.Traits().Proxied:
		return `give its through a price for every model that it calls, as in price: {"MODEL": {input, output}}, and ` +
			throughProxy
	case a.Spec.Price != nil && f.limit().USD > 0:
		return "have it report input_tokens and output_tokens separately, as its price needs both"
	case a.Needs().Service != nil && f.limit().USD > 0:
		return "give the arm a price: {input, output}, in dollars for a million tokens, " +
			"or have it report a cost in its usage"
	}
	return way
}

// restAtTheMean is what the remaining cells would take, if each took as much as the mean play so far.
func (f Forecast) restAtTheMean(spent Amount) Amount {
	tally := f.Board.Tally()
	ended := tally.Done + tally.Failed
	// Plays that were lost, or made before the run started, were paid for and are not on the board.
	paid := 0
	for _, a := range f.Plan.Arms {
		usage := f.Account.Usage(Arm(a.Name))
		paid += usage.Cells + usage.Unfinished
	}
	return spent.over(float64(max(1, ended, paid))).times(float64(tally.Planned - ended))
}

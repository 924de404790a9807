package admit

import (
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// repriced names those of the arms that played in a run at another price than they have now.
func repriced(record *results.Record, arms []*arm.Arm) (names []string) {
	for _, a := range arms {
		name := nameIn(record, a)
		then, now := chat.RatesIn(record.Prices, record.ModelPrices, name), a.Rates()
		if len(then.ByName) > 0 && len(now.ByName) > 0 {
			// A model that had no price gave no cost, so the verdict cannot rest on one that is added since.
			then.ByName, now.ByName = within(then.ByName, now.ByName), within(now.ByName, then.ByName)
			if len(now.ByName) == 0 {
				continue
			}
		}
		if now.Set() && !playedAt(a, then, now, record.Usage[name]) {
			names = append(names, a.Name)
		}
	}
	return names
}

// within returns the prices whose names the others have too.
func within(prices, others map[string]chat.Price) map[string]chat.Price {
	shared := maps.Clone(prices)
	maps.DeleteFunc(shared, func(name string, _ chat.Price) bool {
		_, found := others[name]
		return !found
	})
	return shared
}

// nameIn is the name under which an arm played, since it may have been renamed. It is empty if it did not play.
func nameIn(record *results.Record, a *arm.Arm) string {
	for _, name := range append([]string{a.Name}, slices.Sorted(maps.Keys(record.Usage))...) {
		if record.Hashes["arms."+name] == a.Hash {
			return name
		}
	}
	return ""
}

// playedAt reports whether an arm that took so much at the rates of then could have played at those of now.
func playedAt(a *arm.Arm, then, now chat.Rates, took results.Usage) bool {
	switch {
	case then.Set():
		return then.Same(now)
	case took.Tokens == nil:
		return true
	case a.Spec.Price != nil || now.Flat == nil:
		return false // the first release had no such price, so this one is new
	}
	// The first release kept no price, so only a cost that this one could not have given shows a change.
	return took.Cost == nil || now.Flat.Explains(*took.Tokens, *took.Cost)
}

func restsOnCost(record *results.Record) bool {
	if record.Choice != nil && record.Choice.Axis == cell.Cost {
		return true
	}
	return slices.ContainsFunc(record.Rules, func(r results.Row) bool { return r.Rule != "" && r.Axis == cell.Cost })
}

// SamePrices holds a verdict on cost that is about to be repeated or acted on, if a plan's prices are no longer its.
// note hears of a change on which the verdict does not rest.
func SamePrices(record *results.Record, p *plan.Plan, dir string, note func(string)) error {
	changed := repriced(record, p.Arms)
	if changed == nil {
		if record.Counting == 0 && restsOnCost(record) {
			note(record.Run + " did not keep its prices, so a correction to one since then may not be noticed")
		}
		return nil
	}
	names, rescore := text.List(changed, 5), text.Command("rescore", text.Path(dir))
	if !restsOnCost(record) {
		note("the price of " + names + " has changed since this run; for its cost at today's prices: " + rescore)
		return nil
	}
	decide := "a price can be chosen to fit, so a verdict at the new price needs a new gate on " + hold.FreshCases
	if stamp.Has(record.Stamps, stamp.Standing) {
		decide = "for a verdict at the new price, delete " + text.Path(dir) + " and run the spec again"
	}
	return hold.Because(verdict.HeldAtMeasurement,
		"%s ended %s on a rule about cost, and the price has changed since then for %s",
		record.Run, record.Verdict, names).
		Next("to see its tokens at today's prices: " + rescore + "\n" +
			decide + "\nor put the old price back, if the old price was right")
}

// PricesAsBegun holds a started run, under a rule about cost, in which an arm's price has changed.
// Its tokens have been seen by then, so the new price could have been chosen to fit them.
func PricesAsBegun(c *Check) error {
	t := &c.terms
	aboutCost := func(r specs.Rule) bool { return r.Axis == cell.Cost }
	isUnderWay := c.started() && t.Final == nil && !t.Reopened
	if !isUnderWay || t.Gate == nil || !slices.ContainsFunc(plan.Reads(t.Gate), aboutCost) {
		return nil
	}
	flat, byModel, usage := c.journal.Prices.First(), c.journal.Prices.FirstByModel(), c.journal.Usage()
	var changed []string
	for _, a := range t.Plan.Arms {
		then, now := chat.RatesIn(flat, byModel, a.Name), a.Rates()
		// Without its price, an arm's later cells would take the cost that it reports.
		withdrawn := then.Set() && !now.Set() && arm.PricedModel(a.Spec) == nil
		if withdrawn || now.Set() && !playedAt(a, then, now, usage[a.Name]) {
			changed = append(changed, a.Name)
		}
	}
	if changed == nil {
		return nil
	}
	t.Nonstandard = true
	if t.Exceptions().AllowNonstandard {
		return nil
	}
	return hold.Because(verdict.HeldAtMeasurement,
		"a rule is about cost, and the price has changed since the run began for %s", text.List(changed, 5)).
		Next("put the old price back; or a person may apply the new price to every cell, " +
			"and accept the stamp nonstandard, with allow_nonstandard: true in the spec. Then " + hold.Resume)
}

package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// PriceOf is nil for an arm that has no model with a price.
func PriceOf(a *arm.Arm) *results.Price {
	m := a.Needs().Model
	if m == nil || m.Price == nil {
		return nil
	}
	return new(results.Price(*m.Price))
}

// Repriced names those of the arms that played in a run at another price than they have now.
func Repriced(record *results.Record, arms []*arm.Arm) (names []string) {
	for _, a := range arms {
		now := PriceOf(a)
		if now != nil && record.Hashes["arms."+a.Name] == a.Hash && !playedAt(record, a.Name, *now) {
			names = append(names, a.Name)
		}
	}
	return names
}

func playedAt(record *results.Record, arm string, price results.Price) bool {
	if then, kept := record.Prices[arm]; kept {
		return then == price
	}
	// The first release kept no price, so only a cost that this one could not have given shows a change.
	took := record.Usage[arm]
	return took.Tokens == nil || took.Cost == nil || price.Explains(*took.Tokens, *took.Cost)
}

// RestsOnCost reports whether a rule of the run was about cost.
func RestsOnCost(record *results.Record) bool {
	return slices.ContainsFunc(record.Rules, func(r results.Row) bool { return r.Rule != "" && r.Axis == cell.Cost })
}

// SamePrices holds a verdict on cost that is about to be repeated although a price has changed since.
// note hears of a change on which the verdict does not rest.
func (t *Terms) SamePrices(note func(string)) error {
	record := t.Final.Record
	repriced := Repriced(record, t.Plan.Arms)
	if repriced == nil {
		return nil
	}
	names, dir := text.List(repriced, 5), text.Path(t.Dir)
	rescore := text.Command("rescore", dir)
	if !RestsOnCost(record) {
		note("the price of " + names + " has changed since this run; for its cost at today's: " + rescore)
		return nil
	}
	decide := "A price can be chosen to fit, so a verdict at the new one needs a new gate on fresh cases"
	if t.Standing() {
		decide = "For a verdict at the new price, move " + dir + " away and run the same command again"
	}
	return hold.Because(verdict.HeldAtMeasurement,
		"this run ended %s on a rule about cost, and the price has changed since then for %s", record.Verdict, names).
		Next("to see its tokens at today's prices: " + rescore + "\n" +
			decide + "\nor put the old price back, if that was right")
}

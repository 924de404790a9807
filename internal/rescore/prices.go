package rescore

import (
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// reprice has each arm's tokens read at the price that the spec gives its model today.
func reprice(p *plan.Plan, from, to *results.Journal) error {
	for _, a := range from.Header.Arms {
		if err := store.Reprice(to, a.Name, ratesToday(p.Spec, a)); err != nil {
			return err
		}
	}
	return nil
}

// ratesToday goes by the model's name, since an arm may have been renamed or given another model.
// The arm of the same name comes first. For an arm that names no model, only that one counts.
func ratesToday(spec *specs.Spec, stored results.Arm) (found chat.Rates) {
	traits := arm.Stored(stored).Traits()
	reportsItself := traits.GivesUsage && !traits.GivesCalls && !traits.Recorded
	for _, a := range spec.Arms {
		rates, m := arm.RatesOf(a), arm.PricedModel(a)
		sameModel := m == nil && reportsItself || m != nil && !reportsItself && m.Name == stored.Model
		if !sameModel || !rates.Set() {
			continue
		}
		if a.Name == stored.Name {
			return rates
		}
		if stored.Model != "" && !found.Set() && (rates.Flat != nil || stored.ModelPrices != nil) {
			found = rates
		}
	}
	return found
}

// cannotBePriced reports whether a play's cost is from another price, and too little is kept to work it out again.
func cannotBePriced(play results.Play, price results.Price) bool {
	if play.Through != nil {
		return false
	}
	return play.InputTokens == 0 && play.Tokens != nil && play.Cost != nil && !price.Explains(*play.Tokens, *play.Cost)
}

package rescore

import (
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// reprice has each arm's tokens read at the price that the spec gives its model today.
func reprice(p *plan.Plan, from, to *results.Journal) error {
	before := to.Prices.ByArm()
	for _, a := range from.Header.Arms {
		price, found := priceToday(p.Spec, a)
		if then, kept := before[a.Name]; !found || kept && chat.SamePrice(then, price) {
			continue
		}
		if err := to.Add(results.PriceEntry(a.Name, price)); err != nil {
			return err
		}
	}
	return nil
}

// priceToday goes by the model's name, since an arm may have been renamed or given another model.
// The arm of the same name comes first.
func priceToday(spec *specs.Spec, stored results.Arm) (price results.Price, found bool) {
	for _, a := range spec.Arms {
		if a.Model == nil || a.Model.Price == nil || a.Model.Name != stored.Model {
			continue
		}
		if a.Name == stored.Name {
			return results.Price(*a.Model.Price), true
		}
		if stored.Model != "" && !found {
			price, found = results.Price(*a.Model.Price), true
		}
	}
	return price, found
}

// cannotBePriced reports whether a play's cost is from another price, and too little is kept to work it out again.
func cannotBePriced(play results.Play, price results.Price) bool {
	return play.InputTokens == 0 && play.Tokens != nil && play.Cost != nil && !price.Explains(*play.Tokens, *play.Cost)
}

package decide

import (
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// whyUnpriced says why a done cell has no cost although its arm has a price, and what would give it one.
// Both are empty if the price is not the cause.
func whyUnpriced(e *Evidence, i int) (why, way string) {
	b := e.Board
	a := e.Terms.Plan.Arms[b.ArmOf(i)]
	rates := chat.RatesIn(e.Prices, e.ModelPrices, a.Name)
	if axis := b.Axis(cell.Cost); !rates.Set() || axis < 0 || !math.IsNaN(b.Value(i, axis)) {
		return "", ""
	}
	play, _ := example(b, i)
	switch {
	case play.Cost != nil, play.Overflowed:
		return "", ""
	case play.Through != nil:
		_, unpriced := play.Through.Cost(rates.Flat, rates.ByName)
		if unpriced == nil {
			return "", ""
		}
		return "the arm called " + text.List(unpriced, 5) + ", for which it has no price",
			fmt.Sprintf("give each model its own price in through, "+
				"as in price: {%q: {input: 1, output: 4}}", unpriced[0])
	case a.Traits().GivesCalls:
		return "", ""
	case play.Tokens == nil:
		return "the arm reported no tokens for its price to apply to",
			"have it report input_tokens and output_tokens, or remove the price so that its own cost counts"
	}
	return "the arm did not report its input and output tokens separately, and their prices differ",
		"have it report input_tokens and output_tokens"
}

// unpricedCells speaks up when an arm's price does not cover all its cells.
func unpricedCells(e *Evidence, done []int) []string {
	// Each cell must be read for its cause, and a few show it.
	const mostRead = 100
	b, axis := e.Board, e.Board.Axis(cell.Cost)
	if axis < 0 {
		return nil
	}
	costless := slices.DeleteFunc(slices.Clone(done), func(i int) bool { return !math.IsNaN(b.Value(i, axis)) })
	for _, i := range costless[:min(len(costless), mostRead)] {
		if why, way := whyUnpriced(e, i); why != "" {
			cells := text.Count(len(costless), "cell")
			return []string{fmt.Sprintf("no cost is known for %s, as %s; %s", cells, why, way)}
		}
	}
	return nil
}

// wayToPrice is the way on for missing cells that lack only the price of a model. It is empty if there are none.
func wayToPrice(e *Evidence, missing []int) string {
	for _, i := range missing {
		if !e.Terms.Plan.Arms[e.Board.ArmOf(i)].Traits().GivesCalls || gapOf(e, i) != notReported {
			continue
		}
		if _, way := whyUnpriced(e, i); way != "" {
			return way + ". Its tokens have been seen, so a person must also set allow_nonstandard: true " +
				"in the spec. Then run the same command again, which prices the stored cells"
		}
	}
	return ""
}

// pricedOtherwise speaks up under a rule on cost when an earlier arm has the same model at another price.
// It is no hold, since params such as a service tier may rightly change the price.
func pricedOtherwise(e *Evidence, n int) []string {
	if !hasRule(e.Terms.Rules, cell.Cost) {
		return nil
	}
	arms := e.Terms.Plan.Arms
	for _, earlier := range arms[:n] {
		if shared := sharedAtAnotherPrice(arms[n], earlier); shared != "" {
			return []string{fmt.Sprintf("it has the same %s as %s at a different price. "+
				"That alone may decide the rule on cost; unless they are billed differently, "+
				"give both one price", shared, earlier.Name)}
		}
	}
	return nil
}

// sharedAtAnotherPrice names what two arms share but price differently, or is empty.
func sharedAtAnotherPrice(a, b *arm.Arm) string {
	m, other := arm.PricedModel(a.Spec), arm.PricedModel(b.Spec)
	if m == nil || other == nil {
		if a.Frame == b.Frame && a.Pinned() == b.Pinned() && !a.Rates().Same(b.Rates()) {
			return "agent"
		}
		return ""
	}
	if m.Endpoint != other.Endpoint || !slices.Equal(m.Launch, other.Launch) {
		return ""
	}
	theirs := b.Rates().Named(other.Name)
	for name, price := range a.Rates().Named(m.Name) {
		if their, found := theirs[name]; found && !chat.SamePrice(price, their) {
			return "model"
		}
	}
	return ""
}

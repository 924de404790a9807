package results

import (
	"maps"

	"github.com/masterwork/masterwork/internal/cell"
)

// PriceEntry holds an arm's new price. From then on every play of the arm is read at it, so that no run mixes two.
func PriceEntry(arm string, price Price) Entry { return entryOf(line{Price: &priced{arm, price}}) }

// A PriceList has the prices at which a journal's plays are read.
type PriceList struct {
	// Both are by arm. changed has the prices that came after the run began.
	latest, changed map[string]Price
}

func newPriceList(arms []Arm) PriceList {
	l := PriceList{latest: map[string]Price{}, changed: map[string]Price{}}
	for _, a := range arms {
		if a.Price != nil {
			l.latest[a.Name] = *a.Price
		}
	}
	return l
}

// ByArm leaves out an arm that has no price.
func (l *PriceList) ByArm() map[string]Price { return maps.Clone(l.latest) }

// Has reports whether an arm's plays are read at this price.
func (l *PriceList) Has(arm string, price Price) bool {
	latest, found := l.latest[arm]
	return found && latest == price
}

func (l *PriceList) change(arm string, price Price) {
	l.latest[arm] = price
	l.changed[arm] = price
}

// apply gives a stored play, and its score on cost, the price that came after it.
func (l *PriceList) apply(c *storedCell) {
	play := &c.play
	price, changed := l.changed[play.Arm]
	if !changed || play.Tokens == nil {
		return
	}
	switch {
	case play.InputTokens > 0:
		play.Cost = new(price.Cost(play.InputTokens, play.CachedTokens, *play.Tokens-play.InputTokens))
	case play.Cost != nil && !price.Explains(*play.Tokens, *play.Cost):
		// The first release did not keep how many of the tokens were input, so the new cost is not known.
		play.Cost = nil
	default:
		return
	}
	for n, score := range c.scores {
		if score.Axis == cell.Cost && play.Status == Done {
			c.scores[n].Value = play.Cost
		}
	}
}

// correction is what an arm's latest price adds to the first costs of its plays, or nil.
func (l *PriceList) correction(arm string, s split) *float64 {
	price, changed := l.changed[arm]
	if !changed || s.input == 0 {
		return nil
	}
	return new(price.Cost(s.input, s.cached, s.output) - s.cost)
}

// A split sums the plays whose tokens can be priced anew, with what they cost at first.
type split struct{ input, cached, output, cost float64 }

func (s *split) add(play *Play) {
	if play.InputTokens <= 0 || play.Tokens == nil {
		return
	}
	s.input += play.InputTokens
	s.cached += play.CachedTokens
	s.output += *play.Tokens - play.InputTokens
	if play.Cost != nil {
		s.cost += *play.Cost
	}
}

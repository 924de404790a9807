package results

import (
	"maps"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// PriceEntry holds an arm's new price. From then on every play of the arm is read at it, so that no run mixes two.
func PriceEntry(arm string, price Price) Entry { return entryOf(line{Price: &priced{arm, price}}) }

// A PriceList has the prices at which a journal's plays are read.
type PriceList struct {
	// Both are by arm: the prices that the run began with, and the latest that came after that.
	first, changed map[string]Price
}

func newPriceList(arms []Arm) PriceList {
	l := PriceList{first: map[string]Price{}, changed: map[string]Price{}}
	for _, a := range arms {
		if a.Price != nil {
			l.first[a.Name] = *a.Price
		}
	}
	return l
}

// ByArm leaves out an arm that has no price.
func (l *PriceList) ByArm() map[string]Price {
	latest := map[string]Price{}
	maps.Copy(latest, l.first)
	maps.Copy(latest, l.changed)
	return latest
}

// First is ByArm as the run began. It is empty for a run of the first release, which kept no price.
func (l *PriceList) First() map[string]Price { return maps.Clone(l.first) }

// apply gives a stored play, and its score on cost, the price that came after it.
func (l *PriceList) apply(c *storedCell) {
	play := &c.play
	price, changed := l.changed[play.Arm]
	if !changed || play.Tokens == nil {
		return
	}
	switch {
	case play.InputTokens > 0:
		play.Cost = new(tokensOf(play).Cost(price))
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
	if !changed || s.tokens.Input == 0 {
		return nil
	}
	return new(s.tokens.Cost(price) - s.cost)
}

// A split sums the plays whose tokens can be priced anew, with what they cost at first.
type split struct {
	tokens chat.Split
	cost   float64
}

func (s *split) add(play *Play) {
	if play.InputTokens <= 0 || play.Tokens == nil {
		return
	}
	s.tokens = s.tokens.Plus(tokensOf(play))
	if play.Cost != nil {
		s.cost += *play.Cost
	}
}

// tokensOf is for a play whose tokens are known.
func tokensOf(play *Play) chat.Split {
	return chat.Split{
		Input:          play.InputTokens,
		Cached:         play.CachedTokens,
		Written:        play.CacheWriteTokens,
		WrittenForHour: play.HourWriteTokens,
		Output:         *play.Tokens - play.InputTokens,
	}
}

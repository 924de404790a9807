package results

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// PriceEntry holds an arm's new price. From then on every play of the arm is read at it, so that no run mixes two.
func PriceEntry(arm string, price Price) Entry { return entryOf(line{Price: &priced{arm, price}}) }

// ModelPricesEntry is [PriceEntry] for an arm that has a price under each model's name.
func ModelPricesEntry(arm string, prices map[string]Price) Entry {
	return entryOf(line{ModelPrices: &pricedByModel{arm, prices}})
}

// A PriceList has the prices at which a journal's plays are read.
type PriceList struct {
	// Both are by arm: the prices that the run began with, and the latest that came after that.
	first, changed map[string]chat.Rates
	// models are the arms whose plays may have been priced by the first release.
	models map[string]bool
}

func newPriceList(arms []Arm) PriceList {
	l := PriceList{first: map[string]chat.Rates{}, changed: map[string]chat.Rates{}, models: map[string]bool{}}
	for _, a := range arms {
		l.first[a.Name] = chat.Rates{Flat: a.Price, ByName: a.ModelPrices}
		l.models[a.Name] = slices.Contains([]string{"", "model", "launched"}, a.Kind)
	}
	return l
}

// ByArm leaves out an arm that has no price, or has one under each model's name.
func (l *PriceList) ByArm() map[string]Price { return flatOf(l.latest()) }

// First is ByArm as the run began. It is empty for a run of the first release, which kept no price.
func (l *PriceList) First() map[string]Price { return flatOf(l.first) }

// ByModel has the arms that have a price under each model's name, by arm and then by model.
func (l *PriceList) ByModel() map[string]map[string]Price { return byModelOf(l.latest()) }

// FirstByModel is ByModel as the run began.
func (l *PriceList) FirstByModel() map[string]map[string]Price { return byModelOf(l.first) }

func (l *PriceList) latest() map[string]chat.Rates {
	latest := map[string]chat.Rates{}
	maps.Copy(latest, l.first)
	maps.Copy(latest, l.changed)
	return latest
}

func flatOf(byArm map[string]chat.Rates) map[string]Price {
	flat := map[string]Price{}
	for arm, rates := range byArm {
		if rates.Flat != nil {
			flat[arm] = *rates.Flat
		}
	}
	return flat
}

func byModelOf(byArm map[string]chat.Rates) map[string]map[string]Price {
	byModel := map[string]map[string]Price{}
	for arm, rates := range byArm {
		if len(rates.ByName) > 0 {
			byModel[arm] = maps.Clone(rates.ByName)
		}
	}
	return byModel
}

// apply gives a stored play, and its score on cost, the price that came after it.
func (l *PriceList) apply(c *storedCell) {
	play := &c.play
	rates, changed := l.changed[play.Arm]
	if !changed {
		return
	}
	// The first release did not keep how many of the tokens were input, so the new cost is not known.
	splitIsLost := l.models[play.Arm] && play.Through == nil && play.InputTokens <= 0 && rates.Flat != nil
	switch {
	case !splitIsLost:
		play.Cost = cell.CostAt(play, rates)
	case play.Tokens != nil && play.Cost != nil && !rates.Flat.Explains(*play.Tokens, *play.Cost):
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
func (l *PriceList) correction(arm string, r *repriceable) *float64 {
	rates, changed := l.changed[arm]
	if !changed {
		return nil
	}
	var added total
	if rates.Flat != nil && r.split.Input > 0 {
		added.add(new(r.split.Cost(*rates.Flat) - r.splitCost))
	}
	if rates.Flat != nil && r.whole > 0 && !l.models[arm] {
		if now := cell.CostOfTotal(r.whole, *rates.Flat); now != nil {
			added.add(new(*now - r.wholeCost))
		}
	}
	// Calls that have lost their price were still paid for, so their first cost stands unless more is known.
	now, unpriced := r.through.Cost(rates.Flat, rates.ByName)
	if len(r.through.Models) > 0 && unpriced == nil || now > r.throughCost {
		added.add(new(now - r.throughCost))
	}
	return added.value()
}

// A repriceable sums the tokens that can be priced anew, each kind with what it cost at first.
type repriceable struct {
	split     chat.Split
	splitCost float64
	// whole are the tokens that came as a total alone.
	whole, wholeCost float64
	// through has the calls that went through a proxy.
	through     cell.Through
	throughCost float64
}

func (r *repriceable) add(play *Play) {
	cost := 0.0
	if play.Cost != nil {
		cost = *play.Cost
	}
	switch {
	case play.Through != nil:
		for _, use := range play.Through.Models {
			r.addUse(use)
		}
		r.throughCost += cost
	case play.Tokens == nil:
	case play.InputTokens > 0:
		r.split = r.split.Plus(cell.SplitOf(play))
		r.splitCost += cost
	default:
		r.whole += *play.Tokens
		r.wholeCost += cost
	}
}

func (r *repriceable) addUse(use cell.ModelUse) {
	uses := r.through.Models
	i := slices.IndexFunc(uses, func(u cell.ModelUse) bool { return u.Asked == use.Asked && u.Embeds == use.Embeds })
	if i >= 0 {
		uses[i].Tokens = uses[i].Tokens.Plus(use.Tokens)
		return
	}
	// The name may lie in a buffer that is reused.
	name := strings.Clone(use.Asked)
	r.through.Models = append(r.through.Models, cell.ModelUse{Asked: name, Embeds: use.Embeds, Tokens: use.Tokens})
}

package compress

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/internal/rank"
)

const (
	// The store reaches back over this many budgets of original text, and never fewer bytes than storeLeast.
	storeBudgets = 8
	storeLeast   = 32_000 * tokenBytes
	// goodMatch is the share of the best match that brings a passage back.
	goodMatch = 0.6
)

// rewrite works from the oldest message on, with tidying twice as far ahead as
// tightening. Going in order also puts a shape's keys in view before its rows.
func (v *view) rewrite(goal int) {
	step := func(i, level int) {
		if i < len(v.drafts) && v.size > goal && !v.drafts[i].gone() {
			v.setAll(v.drafts[i], level)
		}
	}
	for i := range v.drafts {
		step(2*i, tidy)
		step(2*i+1, tidy)
		step(i, tight)
	}
}

// prune takes passages to the store, in order, until the goal is met.
func (v *view) prune(order []*passage, goal int) {
	for _, p := range order {
		if v.size <= goal {
			return
		}
		if !p.composed {
			v.set(p, remnant)
		}
	}
}

// circulate bounds the store. Age alone decides, so what falls out stays out.
func (v *view) circulate(budget int) {
	newer := 0
	for _, d := range slices.Backward(v.drafts) {
		if newer > max(storeBudgets*budget, storeLeast) {
			d.expired = true
			v.setAll(d, remnant)
		}
		newer += len(d.content)
	}
}

// compose restores the pruned passages that the latest turn asks about, word for
// word and in place, and prunes others to pay for them. It never overruns the budget.
func (v *view) compose(order []*passage, budget int, weights profile, similar rank.Similarity) {
	room := budget - v.size
	for _, p := range order {
		room += len(p.form()) - len(p.forms[remnant])
	}
	if room <= 0 || !slices.ContainsFunc(order, (*passage).pruned) {
		return
	}
	var back []*passage
	for _, p := range v.askedFor(similar) {
		if cost := len(p.forms[original]) - len(p.form()); cost <= room && len(back) < weights.returns {
			room -= cost
			p.composed, back = true, append(back, p)
			v.set(p, original)
		}
	}
	v.prune(order, budget)
	// The marks were not reckoned in the room.
	for ; v.size > budget && len(back) > 0; back = back[:len(back)-1] {
		v.set(back[len(back)-1], remnant)
	}
	v.composed = len(back)
}

// ranked sorts passages by rising score, and equals by their place.
func ranked(passages []*passage, scores []float64) []*passage {
	places := make([]int, len(passages))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(scores[a], scores[b]), a-b) })
	sorted := make([]*passage, len(passages))
	for i, place := range places {
		sorted[i] = passages[place]
	}
	return sorted
}

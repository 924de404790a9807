package improve

import (
	"cmp"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/verdict"
)

// merit rises with what is better. An absent score has the least.
func merit(e *entrant, a verdict.Axis) float64 {
	x, known := e.Scores[a.Name]
	switch {
	case !known:
		return math.Inf(-1)
	case a.Better == "lower":
		return -x
	}
	return x
}

// covers reports whether a is at least as good as b on every axis.
func (all axes) covers(a, b *entrant) bool {
	return !slices.ContainsFunc(all, func(axis verdict.Axis) bool { return merit(a, axis) < merit(b, axis)-1e-12 })
}

// bestFirst orders two entrants by the first axis on which they differ.
func (all axes) bestFirst(a, b *entrant) (order int) {
	for _, axis := range all {
		order = cmp.Or(order, cmp.Compare(merit(b, axis), merit(a, axis)))
	}
	return order
}

// front is the entrants that no other beats. Of equals it has the earliest.
func (all axes) front(among []*entrant) (front []*entrant) {
	for i, e := range among {
		beaten := e.Scores == nil
		for j, other := range among {
			if j == i || other.Scores == nil || !all.covers(other, e) {
				continue
			}
			if equal := all.covers(e, other); !equal || j < i {
				beaten = true
			}
		}
		if !beaten {
			front = append(front, e)
		}
	}
	return front
}

// choose takes finalists from the front, then from the front of the rest, and gives each entrant its fate.
func (s *search) choose(most int) (rounds []int) {
	var open []*entrant
	for _, e := range s.entrants[1:] {
		switch {
		case e.Scores == nil:
		case s.axes.covers(s.entrants[0], e):
			e.Fate = "no better than the incumbent"
		case s.triedUnderGate(e.proposal.Arm):
			e.Fate = "already tried under this gate"
		default:
			e.Fate = "outdone by the finalists"
			open = append(open, e)
		}
	}
	for len(open) > 0 && len(rounds) < most {
		front := s.axes.front(open)
		slices.SortStableFunc(front, s.axes.bestFirst)
		for _, e := range front {
			if len(rounds) >= most {
				e.Fate = "no attempt was left for it"
				continue
			}
			e.Fate = "finalist"
			rounds = append(rounds, e.proposal.Round)
		}
		open = slices.DeleteFunc(open, func(e *entrant) bool { return slices.Contains(front, e) })
	}
	return rounds
}

func (s *search) triedUnderGate(hash string) bool {
	return slices.ContainsFunc(s.ledger.Under(s.lock), func(start *ledger.Start) bool {
		return slices.Contains(start.Candidates, hash)
	})
}

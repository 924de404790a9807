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
	if !known {
		return math.Inf(-1)
	} else if a.Better == "lower" {
		return -x
	}
	return x
}

// covers reports whether a is at least as good as b on every axis.
func (s *search) covers(a, b *entrant) bool {
	return !slices.ContainsFunc(s.axes, func(axis verdict.Axis) bool { return merit(a, axis) < merit(b, axis)-1e-12 })
}

// front is those that no other beats. Of equals it has the earliest.
func (s *search) front(among []*entrant) (front []*entrant) {
	for i, e := range among {
		beaten := e.Scores == nil
		for j, other := range among {
			beaten = beaten || i != j && other.Scores != nil && s.covers(other, e) && (j < i || !s.covers(e, other))
		}
		if !beaten {
			front = append(front, e)
		}
	}
	return front
}

// choose takes finalists from the front, then from the front of the rest, and gives each entrant its fate.
func (s *search) choose(most int) (rounds []int) {
	incumbent := s.entrants[0]
	var open []*entrant
	for _, e := range s.entrants[1:] {
		hash := e.proposal.Arm
		switch {
		case e.Scores == nil:
		case s.covers(incumbent, e):
			e.Fate = "no better than the incumbent"
		case slices.ContainsFunc(s.ledger.Starts, func(start *ledger.Start) bool { return start.Lock == s.lock && slices.Contains(start.Candidates, hash) }):
			e.Fate = "already tried under this gate"
		default:
			e.Fate, open = "outdone by the finalists", append(open, e)
		}
	}
	for len(open) > 0 && len(rounds) < most {
		front := s.front(open)
		slices.SortStableFunc(front, func(a, b *entrant) (order int) {
			for _, axis := range s.axes {
				order = cmp.Or(order, cmp.Compare(merit(b, axis), merit(a, axis)))
			}
			return order
		})
		for _, e := range front {
			if e.Fate = "no attempt was left for it"; len(rounds) < most {
				e.Fate, rounds = "finalist", append(rounds, e.proposal.Round)
			}
		}
		open = slices.DeleteFunc(open, func(e *entrant) bool { return slices.Contains(front, e) })
	}
	return rounds
}

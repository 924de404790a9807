package caselist

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Cell is what one arm made of one case with one seed. It has no status if it was not played.
type Cell struct {
	Status results.Status
	Scores []results.Score
}

// SeedScore is a cell's part in its arm's [Score], as a table counts it. incumbents is the incumbent's with that seed.
// On an axis with prefer the incumbent has no score of its own, so do not ask for it.
func SeedScore(axis verdict.Axis, own, incumbents Cell) (s Score) {
	if own.Status == "" {
		return s
	}
	s.count(own.Status)
	for _, stored := range own.Scores {
		if stored.Axis == axis.Name {
			total := sum{measured: true}
			total.count(axis, stored.Value, own.Status == results.Failed, incumbents.Status == results.Failed)
			s.take(total)
		}
	}
	return s
}

// RestOfVotes is the incumbent's score on an axis with prefer, beside a candidate's.
func RestOfVotes(incumbents, candidates Score) Score {
	if candidates.Known() {
		incumbents.Mean, incumbents.Scored = cell.RestOfPair(candidates.Mean), candidates.Scored
	}
	return incumbents
}

// Plus is the score over the seeds of both.
func (s Score) Plus(other Score) Score {
	s.Cells = Cells{s.Played + other.Played, s.Failed + other.Failed, s.Lost + other.Lost}
	s.take(sum{
		total:    s.Mean*float64(s.Scored) + other.Mean*float64(other.Scored),
		scored:   s.Scored + other.Scored,
		measured: s.Measured || other.Measured,
	})
	return s
}

func (c *Cells) count(status results.Status) {
	c.Played++
	switch status {
	case results.Failed:
		c.Failed++
	case results.Lost:
		c.Lost++
	}
}

// count adds one cell, whose value is nil if it got none. One that failed counts as the worst.
// On an axis with prefer it loses its pair, unless the other failed too.
func (s *sum) count(axis verdict.Axis, value *float64, failed, incumbentFailed bool) {
	switch {
	case axis.Pairwise && failed && incumbentFailed:
		s.add(scene.Even)
	case axis.Pairwise && failed:
		s.add(0)
	case value != nil:
		s.add(*value)
	case axis.Pairwise && incumbentFailed:
		s.add(1)
	case failed && FailsAsWorst(axis):
		s.add(axis.Worst())
	}
}

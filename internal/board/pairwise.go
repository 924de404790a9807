package board

import (
	"math"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/verdict"
)

// On a pairwise axis, a candidate's cell and the incumbent's share one point.
// The candidate's cell has the score, and the incumbent has the rest.

// pairSpan is [Board.Span] on a pairwise axis. A cell that takes the worst score loses its pair without a vote.
func pairSpan(b *Board, i, axis int) (span verdict.Span, known bool) {
	incumbents := i - b.ArmOf(i)
	hasOutcome := func(i int) bool { return IsDone(b.Cells[i]) || takesWorst(b, i) }
	share := b.Value(i, axis)
	switch {
	case i == incumbents, !hasOutcome(i), !hasOutcome(incumbents):
		share = math.NaN()
	case takesWorst(b, i) && takesWorst(b, incumbents):
		share = scene.Even
	case takesWorst(b, i):
		share = 0
	case takesWorst(b, incumbents):
		share = 1
	}
	if math.IsNaN(share) {
		return b.plan.Axes[axis].Range(), false
	}
	return verdict.Span{Low: share, High: share}, true
}

// rest is what one cell of a pair is left, if the other has this.
func rest(share verdict.Span) verdict.Span {
	return verdict.Span{Low: cell.RestOfPair(share.High), High: cell.RestOfPair(share.Low)}
}

// sharedSpan is [side.span] on a pairwise axis. A doubt about either cell is one about the pair.
func (s *side) sharedSpan(i int) (span verdict.Span, known bool) {
	span, known = s.ownSpan(i)
	theirs, theirsKnown := s.opposite.ownSpan(i - s.arm + s.opposite.arm)
	span.Low = min(span.Low, rest(theirs).Low)
	span.High = max(span.High, rest(theirs).High)
	return span, known && theirsKnown
}

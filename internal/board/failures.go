package board

import "github.com/masterwork/masterwork/internal/cell"

// MostFailureRedraws is how often on_failure: "redraw" plays one cell again, over all the resumes of a run.
const MostFailureRedraws = 2

// armFailed leaves out a cell whose world broke, which is not the arm's to pay for.
func armFailed(c Cell) bool { return IsFailed(c) && !c.WorldBroke }

// OnFailure is the spec's field of that name.
type OnFailure string

// TakesWorst reports whether a cell failed, and is scored at the worst value for it.
func (o OnFailure) TakesWorst(c Cell) bool { return o == "worst" && armFailed(c) && !c.Spared }

// CheckTakesWorst reports whether a check of a cell timed out, and gives the worst score on its axis for that.
func (o OnFailure) CheckTakesWorst(c Cell) bool { return o == "worst" && c.CheckTimedOut && !c.Spared }

// Settles reports whether an absent score is an outcome, so that its check is not tried again.
func (o OnFailure) Settles(score cell.Score) bool { return o == "worst" && score.TimedOut }

// MayRedraw reports whether a cell failed, and on_failure has it played again.
func (b *Board) MayRedraw(i int) bool {
	return b.OnFailure == "redraw" && b.HasRedrawsLeft(i)
}

// HasRedrawsLeft reports whether a cell failed, and on_failure: "redraw" would play it again.
func (b *Board) HasRedrawsLeft(i int) bool {
	return armFailed(b.Cells[i]) && b.marks[i].failures < MostFailureRedraws
}

// SetLateOnFailure says whether on_failure was chosen after failures had been seen. If so it cannot help a candidate:
// the incumbent's failed cells count as absent and not as the worst, and every cell that it plays again is charged.
func (b *Board) SetLateOnFailure(late bool) {
	b.LateOnFailure = late
	for i := 0; i < len(b.Cells); i += b.arms {
		b.Cells[i].Spared = spares(b, i, b.Cells[i])
	}
}

func spares(b *Board, i int, c Cell) bool {
	if b.ArmOf(i) != 0 || b.OnFailure != "worst" {
		return false
	}
	// The candidate was not there to meet the fault that a stored play may have met.
	wasAlone := b.Gated && c.Reused && armFailed(c)
	return wasAlone || b.LateOnFailure && (armFailed(c) || c.CheckTimedOut)
}

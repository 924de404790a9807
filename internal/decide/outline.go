package decide

import (
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/results"
)

// Outline is what a run sets out to do, as far as that is known before its first cell.
func Outline(e *Evidence, cells int) *results.Outline {
	t, p := e.Terms, e.Terms.Plan
	var cases []string
	for _, s := range p.Scenes {
		if s.HasCases() {
			cases = append(cases, s.Hashes.Cases)
		}
	}
	return &results.Outline{
		Cases:    cases,
		Question: p.Spec.Purpose.Question,
		Spec:     disk.Rel(p.Workshop, p.Spec.Path),
		Cells:    cells,
		Axes:     p.Axes,
		Stamps:   StampsBeforeCells(e),
		People:   p.Judge != nil && p.Judge.Human() || IsAudited(t),
	}
}

// StampsBeforeCells leaves out the board, by which the cells to come would be stamped as missing.
func StampsBeforeCells(e *Evidence) []string {
	withoutBoard := *e
	withoutBoard.Board = nil
	return Stamps(&withoutBoard)
}

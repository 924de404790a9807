package verify

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/text"
)

// Corrections are the cells of an older run that today's checks score otherwise.
type Corrections struct {
	scores  map[int][]cell.Score // today's, by cell
	example string
}

// Add notes one cell.
func (c *Corrections) Add(i int, key cell.Key, stored, corrected []cell.Score) {
	if c.scores == nil {
		c.scores = map[int][]cell.Score{}
	}
	c.scores[i] = corrected
	for _, d := range differ.Values(cell.ByAxis(stored), cell.ByAxis(corrected)) {
		found := describe(key, d)
		if why := corrected[indexOf(corrected, d.Field)].Why; why != "" {
			found += " (" + why + ")"
		}
		// The greatest is the same whatever the order in which the cells were checked.
		c.example = max(c.example, found)
	}
}

// Warning is empty if there are none. dir is the run's folder.
func (c *Corrections) Warning(dir string) string {
	if len(c.scores) == 0 {
		return ""
	}
	return fmt.Sprintf("the verdict stands, but checks have been corrected since this run, "+
		"and today's score %s otherwise. For one:\n%s\nfor its numbers by today's checks: %s",
		text.Count(len(c.scores), "cell"), c.example, text.Command("rescore", text.Path(dir)))
}

func (c *Corrections) applyTo(b *board.Board) {
	for i, scores := range c.scores {
		b.SetScores(i, scores)
	}
}

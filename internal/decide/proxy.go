package decide

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/text"
)

// proxyWarnings gives each thing that an arm's proxy had to say, with the number of cells in which it did.
func proxyWarnings(b *board.Board, arm int) (found []string) {
	const mostRead, mostShown = 1000, 5
	warned := b.OfArm(arm, func(c board.Cell) bool { return c.ProxyWarned })
	var warnings []string
	cells := map[string]int{}
	for _, i := range warned[:min(len(warned), mostRead)] {
		play, _ := example(b, i)
		if play.Through == nil {
			continue
		}
		for _, warning := range play.Through.Warnings {
			if cells[warning] == 0 {
				warnings = append(warnings, warning)
			}
			cells[warning]++
		}
	}
	atLeast := ""
	if len(warned) > mostRead {
		atLeast = "at least "
	}
	for _, warning := range warnings[:min(len(warnings), mostShown)] {
		found = append(found, fmt.Sprintf("in %s%s, %s", atLeast, text.Count(cells[warning], "cell"), warning))
	}
	return found
}

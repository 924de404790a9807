package pairs

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/specs"
)

// writePreferred writes the pairs that a judge has compared itself. task has only candidates' cells.
// It takes those in which both orders chose the same reply.
func (p *writer) writePreferred(task []scored) error {
	p.Noise, p.Basis = 0.5, "both orders had to choose the same reply"
	for _, candidate := range task {
		incumbent := scored{candidate.key, cell.RestOfPair(candidate.score)}
		incumbent.key.Arm = specs.Incumbent
		var err error
		switch {
		case candidate.score == 1:
			err = p.writePair(candidate, incumbent)
		case incumbent.score == 1:
			err = p.writePair(incumbent, candidate)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

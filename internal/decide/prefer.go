package decide

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
)

// preferences counts how each candidate fared on each pairwise axis, over the cells that it reached.
func preferences(e *Evidence, ofRun []string) (all []results.Preference, err error) {
	p := e.Terms.Plan
	for arm := 1; arm < len(p.Arms); arm++ {
		for n, axis := range p.Axes {
			if !axis.Pairwise || e.Board.Idle(arm) {
				continue
			}
			counted, err := countPairs(e.Board, arm, n, axis.Name)
			if err != nil {
				return nil, err
			}
			counted.Arm = p.Arms[arm].Name
			counted.Stamps = stamp.OnAxis(cell.Judged, withArmStamps(e, arm, ofRun))
			all = append(all, counted)
		}
	}
	return all, nil
}

// countPairs leaves out the pairs that are absent. One that a side lost by taking the worst score has no votes.
func countPairs(b *board.Board, arm, axis int, name string) (results.Preference, error) {
	p := results.Preference{Axis: name}
	for _, i := range b.OfArm(arm, board.IsPlayed) {
		if !b.Asked(i) || !b.Task(i).Scene.Measures(name) {
			continue
		}
		score, known := b.Span(i, axis)
		switch {
		case !known:
			continue
		case score.Low > judge.Even:
			p.Wins++
		case score.Low < judge.Even:
			p.Losses++
		default:
			p.Ties++
		}
		pair, err := board.Subject(b, i, name)
		if err != nil {
			return p, err
		}
		countVotes(&p, pair, board.Labels(b), score.Low)
	}
	return p, nil
}

func countVotes(p *results.Preference, pair judge.Subject, labels judge.Labels, score float64) {
	if pair.Identical() {
		p.Identical++
	}
	votes := pair.Votes(labels)
	if votes == nil {
		return
	}
	p.Voted++
	if votes[0] != votes[1] {
		p.OrderChanged++
	}
	if lead := pair.Lead(); lead != 0 && score != judge.Even {
		p.Unequal++
		if candidateWon := score > judge.Even; candidateWon == (lead > 0) {
			p.LongerWon++
		}
	}
}

// unpaired speaks up when a run has an axis with prefer, and no second arm.
func unpaired(e *Evidence) (found []string) {
	p := e.Terms.Plan
	for _, axis := range p.Axes {
		if axis.Pairwise && len(p.Arms) == 1 && e.Terms.Kind == ledger.Run {
			found = append(found, axis.Name+" has no score, since prefer needs a candidate to set beside the incumbent")
		}
	}
	return found
}

// doubtfulVotes speaks up when a candidate's pairs seem to be decided by their length or their order.
func doubtfulVotes(e *Evidence, arm int) (found []string) {
	const fewestPairs = 10
	for n, axis := range e.Terms.Plan.Axes {
		if !axis.Pairwise || arm == 0 {
			continue
		}
		p, _ := countPairs(e.Board, arm, n, axis.Name) // a warning is not worth failing for
		if p.Unequal >= fewestPairs && 10*p.LongerWon >= 9*p.Unequal {
			found = append(found, fmt.Sprintf("on %s the longer reply won %d of %d pairs; the judge may be rewarding "+
				"length, which asking in both orders does not cancel", axis.Name, p.LongerWon, p.Unequal))
		}
		if p.Voted >= fewestPairs && 2*p.OrderChanged > p.Voted {
			found = append(found, fmt.Sprintf("on %s the order changed the vote in %d of %d pairs; the judge may be "+
				"going by place, which pulls the result towards a tie", axis.Name, p.OrderChanged, p.Voted))
		}
	}
	return found
}

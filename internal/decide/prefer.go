package decide

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// describePairs adds how each candidate fared on each pairwise axis, over the cells that it reached.
func describePairs(e *Evidence, record *results.Record) error {
	p := e.Terms.Plan
	for arm := 1; arm < len(p.Arms); arm++ {
		for n, axis := range p.Axes {
			if !axis.Pairwise || e.Board.Reach(arm) == 0 {
				continue
			}
			counted, err := countPairs(e.Board, arm, n, axis.Name)
			if err != nil {
				return err
			}
			counted.Arm = p.Arms[arm].Name
			counted.Stamps = stamp.OnAxis(cell.Judged, withArmStamps(e, arm, record.Stamps))
			record.Preferences = append(record.Preferences, counted.Preference)
			for _, doubt := range counted.doubts() {
				record.Warnings = append(record.Warnings, counted.Arm+": "+doubt)
			}
		}
	}
	return nil
}

// A pairCount is of one candidate's pairs on one axis.
type pairCount struct {
	results.Preference
	// unshown counts the identical ones whose transcripts differ.
	unshown int
}

// countPairs leaves out the pairs that are absent. One that a side lost by taking the worst score has no votes.
func countPairs(b *board.Board, arm, axis int, name string) (pairCount, error) {
	p := pairCount{Preference: results.Preference{Axis: name}}
	for _, i := range b.OfArm(arm, board.IsPlayed) {
		if !b.Asked(i) || !b.Task(i).Scene.Measures(name) {
			continue
		}
		score, known := b.Span(i, axis)
		switch {
		case !known:
			continue
		case score.Low > scene.Even:
			p.Wins++
		case score.Low < scene.Even:
			p.Losses++
		default:
			p.Ties++
		}
		pair, err := board.Subject(b, i, name)
		if err != nil {
			return p, err
		}
		countVotes(&p.Preference, pair, board.Labels(b), score.Low)
		if pair.Identical() && differsUnshown(b, i, pair) {
			p.unshown++
		}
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
	if lead := pair.Lead(); lead != 0 && score != scene.Even {
		p.Unequal++
		if candidateWon := score > scene.Even; candidateWon == (lead > 0) {
			p.LongerWon++
		}
	}
}

// unpaired speaks up when a run has an axis with prefer, and no second arm.
func unpaired(e *Evidence) (found []string) {
	p := e.Terms.Plan
	for _, axis := range p.Axes {
		if axis.Pairwise && len(p.Arms) == 1 && e.Terms.Kind == ledger.Run {
			found = append(found, axis.Name+" has no score, "+
				"since prefer needs a candidate to compare with the incumbent")
		}
	}
	return found
}

// doubts speak up when the pairs seem to be decided by their length or their order, or by what is not shown.
func (p pairCount) doubts() (found []string) {
	const fewestPairs = 10
	if p.Unequal >= fewestPairs && 10*p.LongerWon >= 9*p.Unequal {
		found = append(found, fmt.Sprintf("on %s the longer reply won %d of %d pairs; "+
			"the judge may be rewarding length. "+
			"Asking in both orders does not correct for that", p.Axis, p.LongerWon, p.Unequal))
	}
	if p.Voted >= fewestPairs && 2*p.OrderChanged > p.Voted {
		found = append(found, fmt.Sprintf("on %s the order changed the vote in %d of %d pairs; "+
			"the judge may be choosing by position and not by content, "+
			"which pulls the result towards a tie", p.Axis, p.OrderChanged, p.Voted))
	}
	if pairs := p.Identical + p.Voted; p.unshown > 0 && 10*p.Identical >= 9*pairs {
		found = append(found, fmt.Sprintf("on %s %d of %d pairs tied as identical, although the transcripts differ "+
			"in %d of them; %s", p.Axis, p.Identical, pairs, p.unshown, wayToShowEvents))
	}
	return found
}

const wayToShowEvents = `to have the judge see more than the last reply, add "events" to the axis's fields`

// differsUnshown reports whether the transcripts of a candidate's cell and the incumbent's differ, and are not shown.
func differsUnshown(b *board.Board, i int, pair judge.Subject) bool {
	return b.Cells[i].Events != b.Cells[i-b.ArmOf(i)].Events && !slices.Contains(pair.Rubric.Fields, "events")
}

// judgeSawDifference holds a rule that ties could pass, if a candidate's pairs all tied on what the judge is not shown.
func judgeSawDifference(e *Evidence, r gates.Rule) error {
	rule := r.Measure
	if !rule.Axis.Pairwise || rule.Test == verdict.Beats || rule.Test == verdict.BeatsBy {
		return nil
	}
	for arm := 1; arm < len(e.Terms.Plan.Arms); arm++ {
		if admit.Unchanged(e.Terms, arm) {
			continue
		}
		unshown, err := onlyDiffersUnshown(comparisonOf(e, arm, r))
		if err != nil {
			return err
		}
		if unshown {
			return hold.Because(verdict.HeldAtMeasurement, "every pair of %s is identical in the fields that %s "+
				"shows, although the transcripts differ, so the rule %s could not have failed",
				e.Terms.Plan.Arms[arm].Name, rule.Axis.Name, r.Name).
				Next(wayToShowEvents + ". " + waysOn(e).AfterTestChange())
		}
	}
	return nil
}

// onlyDiffersUnshown reports whether a comparison's pairs of replies are all identical, but not its transcripts.
func onlyDiffersUnshown(c board.Comparison) (differs bool, err error) {
	b, axis := c.Board, c.Rule.Axis.Name
	for _, i := range b.OfArm(c.Arm, board.IsDone) {
		if !b.Asked(i) || !c.Within.Measures(b.Task(i), axis) {
			continue
		}
		pair, err := board.Subject(b, i, axis)
		if err != nil || pair.Scored() && !pair.Identical() {
			return false, err
		}
		differs = differs || pair.Identical() && differsUnshown(b, i, pair)
	}
	return differs, nil
}

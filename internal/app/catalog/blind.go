package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
)

// AwaitsLabels reports whether people have yet to label its cells, now or once those are played.
func (r *Run) AwaitsLabels() bool {
	switch {
	case r.Dir == "" && r.Elsewhere == "", r.playedNoCell():
		return false
	case !r.Open():
		// Rescore asks for labels without a hold. If the first run has the same rubrics, that one asks for them.
		return r.Source != nil && r.AsksPeople() && !hasSameQuestionsForPeople(r, r.Source)
	case r.Hold == nil:
		return r.Outline.People || r.Hash("judge") == cell.Human
	}
	// People may have been named since the run began. After an audit has shown a bias, they may label every cell.
	holdNamesPeople := r.Hold.Hashes["judge"] == cell.Human || len(r.Hold.Audits) > 0
	return r.Outline.People || holdNamesPeople || r.AsksPeople()
}

func hasSameQuestionsForPeople(a, b *Run) bool {
	return a.Hash("scenes") == b.Hash("scenes") && a.Hash("judge") == b.Hash("judge")
}

// AsksPeople reports whether its next step is that people label it.
// The verdict does not tell, since the same hold stands for labels that a model has yet to give.
func (r *Run) AsksPeople() bool {
	latest := cmp.Or(r.Hold, r.Record)
	return latest != nil && strings.Contains(latest.Next, text.Command("label")+" ")
}

// TakesLabels reports whether the labelling page has work for people now.
func (r *Run) TakesLabels() bool { return r.Dir != "" && r.AsksPeople() && r.AwaitsLabels() }

// waitingBeside returns a run that awaits labels on some of this one's cases. It may be the run itself.
// The arms' replies in one run give away those in another, and a reused reply is the very same.
func (s *Snapshot) waitingBeside(r *Run) *Run {
	if slices.Contains(s.waiting, r) {
		return r
	}
	for _, waiting := range s.waiting {
		if mayShareCases(r, waiting) {
			return waiting
		}
	}
	return nil
}

func forLabels(r, waiting *Run) *Withheld {
	if waiting == r {
		return &Withheld{Why: "Hidden while labels are awaited", Waiting: r, Explanation: []string{
			"People are to label this run's replies without knowing which arm gave them. " +
				"Its cases, scores and arms are shown once it has all its labels, and has been run again.",
		}}
	}
	return &Withheld{Why: "Hidden while another run awaits labels", Waiting: waiting, Explanation: []string{
		"People are to label the replies of " + waiting.Name + " without knowing which arm gave them. " +
			"This run may have some of the same cases, and would give that away.",
		"Finish that run. If you have given it up, move its folder out of the runs.",
	}}
}

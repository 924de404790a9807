package catalog

import (
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

// Withheld says why a run's cases, scores and images are not shown, and how to get to them.
type Withheld struct {
	// Why is short enough to be a heading, or to stand in a list.
	Why string
	// Explanation has one paragraph in each text.
	Explanation []string
	// Waiting is the run whose labels are awaited, if that is why. Nothing may then hint at how an arm speaks.
	Waiting *Run
	// Locks are set if this is only a warning. Once the reader has read it for these, the cases are shown.
	Locks []string
}

// Withheld is nil if a run's cases may be shown. read has the locks whose warning the reader has read.
func (s *Snapshot) Withheld(r *Run, read []string) *Withheld {
	if w := s.NumbersWithheld(r); w != nil {
		return w
	}
	if w := lacksCells(r); w != nil {
		return w
	}
	if err := r.OwnFiles(); err != nil {
		return &Withheld{Why: "Its folder contains a link", Explanation: strings.Split(err.Error(), "\n")}
	}
	if w := s.keptForGate(r); w != nil {
		return w
	}
	return s.warning(r, read)
}

// NumbersWithheld is nil if the means and intervals in a run's record may be shown.
func (s *Snapshot) NumbersWithheld(r *Run) *Withheld {
	if waiting := s.waitingBeside(r); waiting != nil {
		return forLabels(r, waiting)
	}
	for _, played := range originOf(r).runs {
		if played.Open() && played.Lock() != "" && !played.playedNoCell() {
			return untilVerdict(r, played)
		}
	}
	return nil
}

func lacksCells(r *Run) *Withheld {
	switch {
	case r.Elsewhere != "":
		return &Withheld{Why: "Its folder is elsewhere", Explanation: []string{
			"The viewer serves one folder of runs. To read this run's cases, give: " +
				text.Command("view", text.Path(r.Elsewhere)),
		}}
	case r.Dir == "":
		return &Withheld{Why: "Its folder is gone", Explanation: []string{
			"The ledger records how this run went, but its cases and replies were in its folder.",
			"To read them, put the folder back among the runs, from a copy or from the machine that played it.",
		}}
	// A run enters the ledger with its first done cell. Until then, nothing here says whether it has a gate.
	case r.playedNoCell(), r.Start == nil && r.Record == nil:
		return &Withheld{Why: "No cell is done", Explanation: []string{"There are no cases to show yet."}}
	case r.Record == nil && !r.hasOutline:
		return &Withheld{Why: "Hidden until it has ended", Explanation: []string{
			"Its journal does not say whether people are to label it. Give the command that began it again.",
		}}
	}
	return nil
}

// untilVerdict withholds the results of a gated run that has not ended. Whoever saw its scores could choose what to
// do about a hold by them. Whoever read its failures could write a candidate from them that is not stamped revised.
func untilVerdict(r, gated *Run) *Withheld {
	w := &Withheld{Why: "Hidden until the verdict", Explanation: []string{
		"The gate's promise holds only if nobody acts on a run before it ends. " +
			"The cases and scores of " + gated.Name + " are shown once it has its verdict.",
	}}
	if r.Record != nil && r.Dir != "" {
		w.Explanation = append(w.Explanation,
			"If you have given it up, and will write no candidate for this gate from it, read this run with: "+
				text.Command("report", text.Path(r.Dir)))
	}
	return w
}

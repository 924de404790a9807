package gatelist

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A kind is what a person is to give. The kinds are in the order in which they are listed.
type kind int

const (
	labels kind = iota
	auditLabels
	signature
	review
)

func (k kind) String() string { return []string{"Labels", "Audit", "Signature", "Review"}[k] }

// A wait is one thing that a run needs of a person.
type wait struct {
	Kind kind
	Run  *catalog.Run
	What string
	// Command is empty where the labelling page is the way.
	Command string
}

// Begun reports whether it is for labels, and people have given some.
func (w wait) Begun() bool { return w.Command == "" && w.Run.LabelledSinceHold() }

func waitsOf(run *catalog.Run, w *catalog.Workshop) []wait {
	if run.Record == nil {
		return nil
	}
	// The ledger takes a signature or a decision even when the folder is gone.
	dir := text.Path(cmp.Or(run.Dir, filepath.Join(w.Runs, run.Record.Run)))
	return slices.Concat(labelsOf(run), signaturesOf(run, dir), reviewsOf(run, dir))
}

func labelsOf(run *catalog.Run) []wait {
	switch {
	case !run.AsksPeople() || !run.AwaitsLabels():
		return nil
	case run.Elsewhere != "":
		const what = "People are to label it, and its folder is in another folder of runs."
		return []wait{{labels, run, what, text.Command("view", text.Path(run.Elsewhere))}}
	case cmp.Or(run.Hold, run.Record).Hashes["judge"] == cell.Human:
		return []wait{{Kind: labels, Run: run, What: "People are to label its replies, blind."}}
	}
	return []wait{{Kind: auditLabels, Run: run, What: "People are to label some of its replies, to check the judge."}}
}

func signaturesOf(run *catalog.Run, dir string) (waits []wait) {
	if run.Ledger == nil {
		return nil
	}
	for _, row := range run.Record.Rules {
		if row.ArmVerdict != verdict.NeedsSignature || row.Outcome != verdict.NeedsSignature {
			continue
		}
		waits = append(waits, wait{
			Kind:    signature,
			Run:     run,
			What:    "For " + row.Arm + ": " + row.Question,
			Command: hold.ByPerson("sign", dir, "--rule", row.Rule, "--arm", row.Arm),
		})
	}
	return waits
}

// reviewsOf leaves out a rehearsal, and the candidates that the gate did not choose. Neither is to be acted on.
func reviewsOf(run *catalog.Run, dir string) (waits []wait) {
	rec := run.Record
	if run.Ledger == nil || stamp.Has(rec.Stamps, stamp.Simulated) {
		return nil
	}
	var accepted []string
	for _, row := range rec.Rules {
		if row.ArmVerdict == verdict.Accepted && cmp.Or(rec.Chosen, row.Arm) == row.Arm {
			accepted = text.AppendNew(accepted, row.Arm)
		}
	}
	for _, arm := range accepted {
		if !isDecided(run.Ledger, rec, arm) {
			what := "Nobody has decided what to do with the accepted candidate " + arm + "."
			waits = append(waits, wait{review, run, what, text.Command("review", dir, "--arm", arm)})
		}
	}
	return waits
}

func isDecided(l *ledger.Ledger, rec *results.Record, arm string) bool {
	return slices.ContainsFunc(l.Decisions, func(d *ledger.Decision) bool { return d.Run == rec.Run && d.Arm == arm })
}

package verify

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// RecordedToday says, of each recorded arm of a run, how its results are read otherwise today.
// That is no fault of the run's: a reader may have been corrected, or the file replaced.
func RecordedToday(run *store.Run, p *plan.Plan) (warnings []string) {
	stored := run.Journal.Header.Arms
	warn := func(n int, how string) {
		const otherwise = "the results of %s are read differently today, or their file has changed: %s. " +
			"rescore keeps what was read then, so check the verdict with masterwork compare"
		warnings = append(warnings, fmt.Sprintf(otherwise, stored[n].Name, how))
	}
	arms := make([]*arm.Arm, len(stored))
	for n := range stored {
		a, err := plan.ReadAgain(p, stored[n], run.Dir)
		if err != nil {
			warn(n, fault.FirstLine(err))
			a = arm.Stored(stored[n])
		}
		arms[n] = a
	}
	for n, today := range arm.Origins(arms) {
		if today == nil {
			continue
		}
		if how := otherReading(run.Journal, p, arms[n]); how != "" {
			warn(n, how)
		}
		if how := newCaveat(stored[n].Origin, today); how != "" {
			warn(n, how)
		}
	}
	return warnings
}

// otherReading says how the reported scores or their direction differ from the stored ones, or returns "".
func otherReading(journal *results.Journal, p *plan.Plan, a *arm.Arm) string {
	found, changed := a.Results(), 0
	for _, axis := range p.Axes {
		if contradiction := plan.Contradiction(p, a, axis); contradiction != "" {
			return contradiction
		}
	}
	// A journal that cannot be read is a fault, which the check of the files names.
	_ = journal.Each(func(then cell.Play, _ []cell.Score) error {
		if then.Arm == a.Name && !sameReported(p, then, found.Cell(then.Key)) {
			changed++
		}
		return nil
	})
	if changed == 0 {
		return ""
	}
	return "the scores differ in " + text.Count(changed, "cell")
}

func sameReported(p *plan.Plan, then, now cell.Play) bool {
	for _, axis := range p.Axes {
		x, had := then.Reported[axis.Name]
		y, has := now.Reported[axis.Name]
		if (had != has || x != y) && plan.Reports(p, axis.Name) {
			return false
		}
	}
	return true
}

// newCaveat names what would hold the results today and was not seen then, or returns "".
func newCaveat(then, today *results.Origin) string {
	switch {
	case today.Unlike != "" && then.Unlike == "":
		return today.Unlike
	case stamp.Has(today.Stamps, stamp.SelfJudged) && !stamp.Has(then.Stamps, stamp.SelfJudged):
		return "they were judged by the model that was being measured"
	}
	return ""
}

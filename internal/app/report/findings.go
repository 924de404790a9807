package report

import (
	"slices"

	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Findings are all that the [Parts] show of a run. They come from its record alone.
type Findings struct {
	*results.Record
	Notes []string
	// InPlainWords says what the verdict means.
	InPlainWords string

	// Overview and Chart are set for three or more arms.
	Overview    *display.Overview
	Chart       *chart
	SliceTables []display.Table
	JudgeTables []display.Table

	Candidates      []candidate
	Unruled, Judged []shownRow
	// Folded are rows without a rule that the reader must ask for.
	Folded []shownRow

	Arms    []usageRow
	Savings []string
	// Plain are the stamps of the run's sums and means. Stamped is set if some arm's have any.
	Plain   []string
	Stamped bool
}

// A shownRow is a row with its plot, and with what its numbers do not say.
type shownRow struct {
	results.Row
	Plot    *plot
	Remarks []string
}

// NewFindings lays a run's record out for a page.
func NewFindings(r *Run) *Findings {
	rec := r.Record
	f := &Findings{
		Record:       rec,
		Notes:        r.Notes,
		InPlainWords: inPlainWords(rec),
		Overview:     display.NewOverview(rec),
		SliceTables:  display.SliceTables(rec.Slices),
		JudgeTables:  display.JudgeTables(rec),
		Candidates:   candidates(rec),
		Arms:         usage(r),
		Savings:      savings(rec),
		Plain:        plainStamps(rec),
		Stamped:      len(plainStamps(rec)) > 0,
	}
	if f.Overview != nil {
		f.Chart = newChart(rec, f.Overview)
		f.Plain = display.RunStamps(f.Plain)
	}
	ruled := func(row results.Row) bool { return row.Rule != "" }
	counted, judged := byKind(slices.DeleteFunc(measured(rec), ruled))
	f.Unruled = f.Shown(counted)
	f.Judged = f.Shown(judged)
	return f
}

// FoldIncidentals folds the rows that say what a cell took, for a page whose reader is on the way to the cases.
func (f *Findings) FoldIncidentals() {
	rows := f.Unruled
	f.Unruled = nil
	for _, row := range rows {
		if display.Incidental(display.AxisOf(f.Record, row.Axis)) {
			f.Folded = append(f.Folded, row)
		} else {
			f.Unruled = append(f.Unruled, row)
		}
	}
}

// Shown makes some of the record's rows ready for the part "row".
func (f *Findings) Shown(rows []results.Row) (shown []shownRow) {
	for _, r := range rows {
		shown = append(shown, shownRow{r, newPlot(f.Record, r), remarks(f.Record, r)})
	}
	return shown
}

// ArmStamps go beside one arm's sums and means.
func (f *Findings) ArmStamps(arm string) []string { return armStamps(f.Record, f.Overview, arm) }

func inPlainWords(rec *results.Record) string {
	if rec.Verdict.Held() {
		return "Held: the run is waiting for something that is missing. It has neither passed nor failed."
	}
	who := "The candidate"
	if len(candidates(rec)) > 1 {
		who = "At least one candidate"
	}
	switch rec.Verdict {
	case verdict.Accepted:
		return who + " passed every rule that was frozen before the run."
	case verdict.Rejected:
		return who + " was shown to fail a rule: it is worse, or not better by enough."
	case verdict.Unresolved:
		return "The run could not tell. That is not the same as no difference."
	case verdict.NeedsSignature:
		return "The numbers pass, and a rule waits for a person's answer."
	case verdict.NoDurableResult:
		return "The search found nothing that held on cases which it had not seen."
	case verdict.Complete, verdict.Diagnostic:
		return "Use this run to choose what to try next. It accepts and rejects nothing."
	}
	return ""
}

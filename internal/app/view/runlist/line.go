package runlist

import (
	"cmp"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A line is one run in the list.
type line struct {
	Run *catalog.Run
	// Rows has each candidate's on one axis, the chosen one first. A lone candidate's other rules follow.
	// It is empty for a run without a verdict.
	Rows []results.Row
	// Stamps are those that all its numbers share.
	Stamps []string
	Meter  web.Meter
	// Hidden says why a run that has a verdict has no rows.
	Hidden string
}

// newLine shows the run's main axis, unless one is named.
func newLine(r *web.Request, run *catalog.Run, axis string) line {
	// Reading a journal takes time, so only the page of an older run says how far it got.
	const recent = time.Hour
	l := line{Run: run, Stamps: display.JoinAttempts(run.Outline.Stamps)}
	if run.Playing() || run.Record == nil && time.Since(run.LastWrite) < recent {
		l.Meter = r.Meter(run)
	}
	if run.Record == nil || run.Record.Verdict.Held() {
		return l
	}
	if w := r.Now.NumbersWithheld(run); w != nil {
		l.Hidden = w.Why
		return l
	}
	l.Rows = rowsOn(run.Record, cmp.Or(axis, display.MainAxis(run.Record)))
	if len(l.Rows) == 1 && axis == "" {
		l.Rows = append(l.Rows, otherRules(run.Record, l.Rows[0])...)
	}
	if len(l.Rows) > 0 {
		l.Stamps = sharedStamps(l.Rows)
	}
	return l
}

// otherRules are there because the main axis alone may not show why an arm passed, as when it only had to hold.
func otherRules(rec *results.Record, shown results.Row) []results.Row {
	return slices.DeleteFunc(slices.Clone(rec.Rules), func(row results.Row) bool {
		measures := row.Rule != "" && row.Estimate != nil && row.Test != verdict.Slices
		return !measures || row.Arm != shown.Arm || row.Rule == shown.Rule
	})
}

func sharedStamps(rows []results.Row) []string {
	return slices.DeleteFunc(slices.Clone(rows[0].Stamps), func(s string) bool {
		return slices.ContainsFunc(rows, func(row results.Row) bool { return !slices.Contains(row.Stamps, s) })
	})
}

// rowsOn takes one row for each arm, and prefers one that covers all the cases.
func rowsOn(rec *results.Record, axis string) (rows []results.Row) {
	for _, row := range slices.Concat(rec.Rules, rec.Ungated) {
		if row.Axis != axis || row.Estimate == nil || row.Test == verdict.Slices {
			continue
		}
		i := slices.IndexFunc(rows, func(taken results.Row) bool { return taken.Arm == row.Arm })
		switch {
		case i >= 0 && rows[i].Where != "" && row.Where == "":
			rows[i] = row
		case i < 0 && row.Arm == rec.Chosen:
			rows = slices.Insert(rows, 0, row)
		case i < 0:
			rows = append(rows, row)
		}
	}
	return rows
}

// mostRows keeps a run of many arms from filling the page.
const mostRows = 3

// FirstRows are those that the list has room for.
func (l line) FirstRows() []results.Row { return l.Rows[:min(len(l.Rows), mostRows)] }

// MoreRows counts the rest.
func (l line) MoreRows() int { return max(0, len(l.Rows)-mostRows) }

// OwnStamps are those of a row that the others lack.
func (l line) OwnStamps(row results.Row) []string {
	return slices.DeleteFunc(slices.Clone(row.Stamps), func(s string) bool { return slices.Contains(l.Stamps, s) })
}

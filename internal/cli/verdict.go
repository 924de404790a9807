package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

func (t *terminal) hold(h *verdict.Hold) {
	t.printf("%s\n", h.Verdict)
	t.labelled("  ", h.Reason)
	t.labelled("next: ", h.Next)
}

// result prints how a run ended, for people or as its record.
func (t *terminal) result(r *runner.Result, asJSON bool) error {
	rec := r.Record
	if asJSON {
		for _, w := range rec.Warnings {
			t.note("warning: " + w)
		}
		return t.json(rec)
	}
	if !rec.Verdict.Held() {
		t.printf("%s\n\n", rec.Purpose.Question)
		printSideBySide(t, rec.Rescored)
		printRows(t, rec)
	}
	for _, w := range rec.Warnings {
		t.labelled("warning: ", w)
	}
	if len(rec.Warnings) > 0 {
		t.printf("\n")
	}
	t.printf("%s\n", stamped(string(rec.Verdict), rec.Stamps))
	t.labelled("  ", rec.Reason)
	if r.Repeated {
		final := ", and is final"
		if len(conclude.Unsettled(rec)) > 0 {
			final = "" // it may be one that can be carried on
		}
		t.printf("  This verdict is from %s UTC%s: no call was made.\n", rec.Date.Format(time.DateTime), final)
	}
	if rec.Cost != nil && (rec.Cells.Done > 0 || *rec.Cost > 0) {
		t.printf("cost: $%s\n", text.Number(*rec.Cost))
	}
	t.labelled("reused: ", strings.Join(conclude.Reused(rec), "\n"))
	if rec.Reserve != nil {
		t.printf("%s\n", conclude.Reserve(rec.Reserve.Left))
	}
	t.labelled("next: ", rec.Next)
	if disk.Exists(r.Dir) {
		t.labelled("files: ", text.Path(r.Dir))
	}
	return nil
}

func printRows(t *terminal, rec *results.Record) {
	if len(rec.Rules) == 1 && rec.Rules[0].Arm == "" {
		return // nothing could be measured
	}
	var counted, judged []results.Row
	for _, r := range slices.Concat(rec.Rules, rec.Ungated) {
		if r.Kind == cell.Judged {
			judged = append(judged, r)
		} else {
			counted = append(counted, r)
		}
	}
	gated := rec.Rules[0].Rule != ""
	printRowTable(t, counted, "axis", gated)
	printRowTable(t, judged, "judged axis", gated)
}

func printRowTable(t *terminal, rows []results.Row, axisHeading string, gated bool) {
	if len(rows) == 0 {
		return
	}
	headings := []string{"arm", "rule", axisHeading, "incumbent", "candidate", "estimate", "interval", "units", ""}
	if gated {
		headings[len(headings)-1] = "outcome"
	}
	table := [][]string{headings}
	severalArms := slices.ContainsFunc(rows, func(r results.Row) bool { return r.Arm != rows[0].Arm })
	for _, r := range rows {
		units := "-"
		if r.Units > 0 {
			units = strconv.Itoa(r.Units)
		}
		table = append(table, []string{
			r.Arm, dash(r.Rule), dash(r.Axis), conclude.Value(r.Incumbent), conclude.Value(r.Candidate),
			conclude.Estimate(r), conclude.Interval(r), units, stampedOutcome(r, severalArms),
		})
	}
	if !gated {
		const ruleColumn = 1
		for i := range table {
			table[i] = slices.Delete(table[i], ruleColumn, ruleColumn+1)
		}
	}
	t.table(table)
	t.printf("\n")
}

// rowStamps are those that stand in a row. The others stand beside the verdict.
var rowStamps = []string{
	stamp.Typical, stamp.WorseWithinMargin, stamp.Unchanged, stamp.SelfJudged, stamp.UnqualifiedJudge,
}

func stampedOutcome(r results.Row, severalArms bool) string {
	var own []string
	for _, s := range r.Stamps {
		if slices.Contains(rowStamps, s) || severalArms && stamp.Name(s) == stamp.StoppedEarly {
			own = append(own, s)
		}
	}
	if len(own) == 0 {
		return string(r.Outcome)
	}
	return strings.TrimSpace(fmt.Sprintf("%s (%s)", r.Outcome, strings.Join(own, ", ")))
}

func dash(s string) string {
	if s == "" {
		return "-"
	}
	return s
}

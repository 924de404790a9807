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
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

func printHold(t *terminal, h *verdict.Hold) {
	if t.asJSON {
		_ = t.jsonObject(holdFields(h)) // three strings cannot fail to be JSON
		return
	}
	t.printf("%s\n", h.Verdict)
	t.labelled("  ", h.Reason)
	t.labelled("next: ", h.Next)
}

func holdFields(h *verdict.Hold) fields {
	return fields{"verdict": h.Verdict, "reason": h.Reason, "next": h.Next}
}

// printResult prints how a run ended, for people or as its record.
func printResult(t *terminal, r *runner.Result) error {
	rec := r.Record
	if t.asJSON {
		for _, w := range rec.Warnings {
			t.note("warning: " + w)
		}
		return t.json(rec)
	}
	overview := display.NewOverview(rec)
	printNumbers(t, rec, overview)
	say, reason := t.labelled, rec.Reason
	headline := stamped(string(rec.Verdict), display.JoinAttempts(rec.Stamps))
	if overview != nil {
		say = func(label, body string) { printWrapped(t, label, body) }
		headline = wrap(headline, screenWidth, strings.Repeat(" ", len(rec.Verdict)+len("  (")))
		reason = wrap(strings.Join(overview.Reason(), "\n"), screenWidth-len("  "), "  ")
	}
	for _, w := range rec.Warnings {
		say("warning: ", w)
	}
	if len(rec.Warnings) > 0 {
		t.printf("\n")
	}
	t.printf("%s\n", headline)
	t.labelled("  ", reason)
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
	say("reused: ", strings.Join(conclude.Reused(rec), "\n"))
	if rec.Reserve != nil {
		t.printf("%s\n", conclude.Reserve(rec.Reserve.Left))
	}
	say("next: ", rec.Next)
	if disk.Exists(r.Dir) {
		t.labelled("files: ", text.Path(r.Dir))
	}
	return nil
}

// printNumbers prints the tables that stand above a verdict. The overview is nil for fewer than three arms.
func printNumbers(t *terminal, rec *results.Record, overview *display.Overview) {
	switch {
	case rec.Verdict.Held():
	case overview == nil:
		t.printf("%s\n\n", rec.Purpose.Question)
		printSideBySide(t, rec.Rescored)
		printRows(t, rec)
		printTables(t, display.SliceTables(rec.Slices)...)
	default:
		t.printf("%s\n\n", wrap(rec.Purpose.Question, screenWidth, ""))
		printTables(t, overview.Tables()...)
		printSideBySide(t, rec.Rescored)
		// The long tables that decide nothing do not come between the gate's slices and the verdict.
		described, tested := display.SplitSlices(rec.Slices)
		printTables(t, overview.OtherTables()...)
		printTables(t, display.SliceTables(described)...)
		printTables(t, overview.SliceGrids(tested)...)
		if findings := overview.SliceFindings(); findings != nil {
			t.printf("%s\n\n", wrap(strings.Join(findings, "\n"), screenWidth, "  "))
		}
	}
	printTables(t, display.JudgeTables(rec)...)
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
	for _, r := range rows {
		units := "-"
		if r.Units > 0 {
			units = strconv.Itoa(r.Units)
		}
		table = append(table, []string{
			r.Arm, dash(r.Rule), dash(display.Measured(r)), conclude.Value(r.Incumbent), conclude.Value(r.Candidate),
			conclude.Estimate(r), conclude.Interval(r), units, stampedOutcome(r),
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

func stampedOutcome(r results.Row) string {
	var own []string
	for _, s := range r.Stamps {
		if slices.Contains(rowStamps, s) {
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

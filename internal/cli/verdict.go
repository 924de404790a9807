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
		t.sideBySide(rec.Rescored)
		t.rows(rec)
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
		t.printf("  This verdict is from %s UTC, and is final: no call was made.\n", rec.Date.Format(time.DateTime))
	}
	if rec.Cost != nil && rec.Cells.Done > 0 {
		t.printf("cost: $%s\n", text.Number(*rec.Cost))
	}
	t.labelled("next: ", rec.Next)
	if disk.Exists(r.Dir) {
		t.labelled("files: ", text.Path(r.Dir))
	}
	return nil
}

func (t *terminal) rows(rec *results.Record) {
	if len(rec.Rules) == 1 && rec.Rules[0].Arm == "" {
		return // nothing could be measured
	}
	all := slices.Concat(rec.Rules, rec.Ungated)
	judged := func(r results.Row) bool { return r.Kind == cell.Judged }
	t.rowTable(slices.DeleteFunc(slices.Clone(all), judged), "axis", rec.Rules[0].Rule != "")
	t.rowTable(slices.DeleteFunc(all, func(r results.Row) bool { return !judged(r) }), "judged axis", rec.Rules[0].Rule != "")
}

func (t *terminal) rowTable(rows []results.Row, axis string, gated bool) {
	if len(rows) == 0 {
		return
	}
	table := [][]string{{"arm", "rule", axis, "incumbent", "candidate", "estimate", "interval", "units", "outcome"}}
	several := slices.ContainsFunc(rows, func(r results.Row) bool { return r.Arm != rows[0].Arm })
	for _, r := range rows {
		row := []string{
			r.Arm, dash(r.Rule), dash(r.Axis), conclude.Value(r.Incumbent), conclude.Value(r.Candidate),
			conclude.Estimate(r), conclude.Interval(r), dash(strings.TrimPrefix(strconv.Itoa(r.Units), "0")), string(r.Outcome),
		}
		var own []string // the others stand beside the verdict
		for _, stamp := range r.Stamps {
			if slices.Contains([]string{conclude.Typical, conclude.WorseWithinMargin, conclude.Unchanged, cell.SelfJudged, cell.Unqualified}, stamp) ||
				several && strings.HasPrefix(stamp, conclude.StoppedEarly) {
				own = append(own, stamp)
			}
		}
		if len(own) > 0 {
			row[len(row)-1] = strings.TrimSpace(fmt.Sprintf("%s (%s)", r.Outcome, strings.Join(own, ", ")))
		}
		table = append(table, row)
	}
	if !gated {
		table[0][len(table[0])-1] = ""
		for i := range table {
			table[i] = slices.Delete(table[i], 1, 2)
		}
	}
	t.table(table)
	t.printf("\n")
}

func dash(s string) string {
	if s == "" {
		return "-"
	}
	return s
}

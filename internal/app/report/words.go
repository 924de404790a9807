package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// measured returns a record's rows, without the one empty row that a held run has.
func measured(rec *results.Record) []results.Row {
	return slices.DeleteFunc(slices.Concat(rec.Rules, rec.Ungated), func(r results.Row) bool { return r.Arm == "" })
}

func byKind(rows []results.Row) (counted, judged []results.Row) {
	for _, r := range rows {
		if r.Kind == cell.Judged {
			judged = append(judged, r)
		} else {
			counted = append(counted, r)
		}
	}
	return counted, judged
}

// A candidate is an arm under a gate, with its own verdict and the stamps of all its rules.
type candidate struct {
	Arm     string
	Verdict verdict.Verdict
	Stamps  []string
	Rows    []results.Row
}

func candidates(rec *results.Record) (list []candidate) {
	for _, row := range rec.Rules {
		if row.Rule == "" {
			continue
		}
		i := slices.IndexFunc(list, func(c candidate) bool { return c.Arm == row.Arm })
		if i < 0 {
			i = len(list)
			list = append(list, candidate{Arm: row.Arm, Verdict: row.ArmVerdict})
		}
		list[i].Rows = append(list[i].Rows, row)
		list[i].Stamps = stamp.Add(list[i].Stamps, row.Stamps...)
	}
	return list
}

func simulated(stamps []string) bool { return stamp.Has(stamps, stamp.Simulated) }

// stamped is a text followed by its stamps.
func stamped(s string, stamps []string) string {
	if len(stamps) == 0 {
		return s
	}
	return s + " (" + strings.Join(stamps, ", ") + ")"
}

// plainStamps go beside sums and means. Two stamps describe how a rule was
// tested, and would be untrue of those.
func plainStamps(rec *results.Record) []string {
	return slices.DeleteFunc(append([]string{}, rec.Stamps...), func(s string) bool {
		return s == stamp.Typical || s == stamp.WorseWithinMargin
	})
}

// armStamps are the plain stamps of one arm's sums and means. Among many arms, each has only its own.
func armStamps(rec *results.Record, o *display.Overview, arm string) []string {
	if o == nil {
		return plainStamps(rec)
	}
	own := display.RunStamps(rec.Stamps)
	for _, row := range rec.Rules {
		if row.Arm == arm {
			own = stamp.Add(own, row.Stamps...)
		}
	}
	return slices.DeleteFunc(plainStamps(rec), func(s string) bool { return !slices.Contains(own, s) })
}

// direction is +1 where more is better, else -1.
func direction(better string) float64 {
	if better == "lower" {
		return -1
	}
	return 1
}

// asks is what a row's rule demands, or nothing for a row without one.
func asks(r results.Row) string {
	if r.Rule == "" {
		return ""
	}
	return conclude.RowAsks(r)
}

// band spells a row's band in the terms of its threshold.
func band(r results.Row) string {
	if r.Band == nil {
		return "-"
	}
	return conclude.Amount(*r.Band, r.Scale == conclude.Relative)
}

// remarks are what a row's numbers do not say.
func remarks(rec *results.Record, r results.Row) (list []string) {
	if r.Estimate == nil && stamp.Has(r.Stamps, stamp.Unchanged) {
		list = append(list, "Not played: this arm is the same as the incumbent.")
	}
	if r.CandidateTotal != nil && r.IncumbentTotal != nil {
		const totals = "The estimate is for the typical unit. Plain totals: %s against the incumbent's %s."
		list = append(list, fmt.Sprintf(totals, conclude.Value(r.CandidateTotal), conclude.Value(r.IncumbentTotal)))
	}
	if r.Outcome == verdict.Unresolved && r.Needed > 0 {
		remark := "A fresh run of about " + text.Count(r.Needed, "unit") + " would probably settle it."
		if rec.Running || r.Where != "" {
			remark = conclude.Settling(rec, r)
		}
		list = append(list, remark)
	}
	if r.Test == verdict.Slices && r.Outcome == verdict.Accepted {
		list = append(list, "No slice shown worse.")
		if small := conclude.TooSmall(rec, r.Arm); small != nil {
			list = append(list, "Too small to tell: "+strings.Join(small, ", ")+".")
		}
	}
	if r.Test == verdict.Slices && r.Outcome == verdict.Unresolved && r.Where != "" {
		list = append(list, "In doubt: "+conclude.Brief(rec, r)+".")
	}
	if r.Question != "" {
		list = append(list, "For a person to answer: "+r.Question)
	}
	for _, s := range rec.Signatures {
		if s.Arm != r.Arm || s.Rule != r.Rule {
			continue
		}
		if s.Refused {
			list = append(list, s.By+" refused to sign: "+s.Reason)
		} else {
			list = append(list, "Signed by "+s.By+": "+s.Reason)
		}
	}
	return list
}

// A usageRow is what one arm's done cells took.
type usageRow struct{ Arm, Served, Cells, Tokens, TokensEach, Cost string }

func newUsageRow(arm string, served []string, tokens, cost *float64) usageRow {
	row := usageRow{Arm: arm, Served: strings.Join(served, ", "), Tokens: "-", TokensEach: "-", Cost: dollars(cost)}
	if tokens != nil {
		row.Tokens = fmt.Sprintf("%.0f", *tokens)
	}
	return row
}

func usage(r *Run) (rows []usageRow) {
	for _, arm := range display.ArmsOf(r.Record) {
		u := r.Record.Usage[arm]
		if u.Cells == 0 {
			continue
		}
		row := newUsageRow(arm, r.Record.Served[arm], u.Tokens, u.Cost)
		row.Cells = strconv.Itoa(u.Cells)
		if u.Tokens != nil {
			row.TokensEach = fmt.Sprintf("%.1f", *u.Tokens/float64(u.Cells))
		}
		rows = append(rows, row)
	}
	if user := r.Record.User; user != nil {
		row := newUsageRow("(simulated user)", nil, user.Tokens, user.Cost)
		row.Cells = strconv.Itoa(user.Cells)
		rows = append(rows, row)
	}
	if j := r.Record.Judge; j != nil && j.Calls > 0 {
		row := newUsageRow("(judge)", j.Served, j.Tokens, j.Cost)
		row.Cells = text.Count(j.Labels, "label")
		rows = append(rows, row)
	}
	if reused := r.Record.Reused; reused != nil {
		row := newUsageRow("(reused; paid for earlier)", nil, reused.Tokens, reused.Cost)
		row.Cells = strconv.Itoa(reused.Cells)
		rows = append(rows, row)
	}
	return rows
}

// savings say what a run did not have to pay for, and what its gate has left.
func savings(rec *results.Record) (sentences []string) {
	if reused := conclude.Reused(rec); reused != nil {
		sentences = append(sentences, "Reused: "+strings.Join(reused, "; ")+".")
	}
	if rec.Reserve != nil {
		sentences = append(sentences, "The gate had "+conclude.Reserve(rec.Reserve.Left)+".")
	}
	return sentences
}

func dollars(x *float64) string {
	if x == nil {
		return "unknown"
	}
	return "$" + text.Number(*x)
}

// tally says how much of the grid was played.
func tally(c results.Cells) string {
	if c.Planned == 0 {
		return "no cell was played"
	}
	s := fmt.Sprintf("%d of %s done", c.Done, text.Count(c.Planned, "cell"))
	if c.Lost > 0 {
		s += fmt.Sprintf(", %d lost", c.Lost)
	}
	if c.Failed > 0 {
		s += fmt.Sprintf(", %d failed", c.Failed)
	}
	return s
}

func date(rec *results.Record) string { return rec.Date.UTC().Format("2006-01-02 15:04 UTC") }

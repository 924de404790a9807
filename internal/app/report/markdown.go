package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
)

// Markdown is a run's verdict and numbers, for a pull request. It needs only the record.
func Markdown(r *Run) []byte {
	rec := r.Record
	out := &bytes.Buffer{}
	fmt.Fprintf(out, "## %s\n\n", inert(stamped(string(rec.Verdict), rec.Stamps)))
	if question := inert(rec.Purpose.Question); question != "" {
		fmt.Fprintf(out, "**Question:** %s\n\n", question)
	}
	bullets(out, "", strings.Split(rec.Reason, "\n"))
	bullets(out, "**Next:**", strings.Split(rec.Next, "\n"))
	bullets(out, "**Warnings:**", slices.Concat(rec.Warnings, r.Notes))

	if several := candidates(rec); len(several) > 1 {
		var verdicts []string
		for _, c := range several {
			verdicts = append(verdicts, stamped(c.Arm+": "+string(c.Verdict), c.Stamps))
		}
		bullets(out, "**Candidates:**", verdicts)
	}
	rows := measured(rec)
	counted, judged := byKind(rows)
	rowTable(out, counted)
	if len(judged) > 0 {
		out.WriteString("**Judged axes**, which are labels and not counts:\n\n")
		rowTable(out, judged)
	}
	var notes []string
	for _, row := range rows {
		if said := remarks(rec, row); said != nil {
			subject := stamped(row.Arm+", "+cmp.Or(row.Rule, row.Axis), row.Stamps)
			notes = append(notes, subject+": "+strings.Join(said, " "))
		}
	}
	bullets(out, "", notes)

	plain := plainStamps(rec)
	costs := [][]string{{"arm", "cells done", "tokens", "cost", "stamps"}}
	for _, u := range usage(r) {
		cost := strings.Replace(u.Cost, "$", `\$`, 1)
		costs = append(costs, []string{inert(u.Arm), u.Cells, u.Tokens, cost, inert(strings.Join(plain, ", "))})
	}
	table(out, costs)
	bullets(out, "**Reuse and reserve:**", savings(rec))
	fmt.Fprintf(out, "Run %s, %s: %s.\n", inert(rec.Run), date(rec), inert(stamped(tally(rec.Cells), plain)))
	return out.Bytes()
}

func rowTable(out *bytes.Buffer, rows []results.Row) {
	cells := [][]string{{
		"arm", "axis", "rule", "outcome",
		"incumbent", "candidate", "estimate", "interval",
		"band", "units", "stamps",
	}}
	for _, r := range rows {
		rule, units := "", ""
		if r.Rule != "" {
			rule = inert(r.Rule + ": " + asks(r))
		}
		if r.Units > 0 {
			units = strconv.Itoa(r.Units)
		}
		cells = append(cells, []string{
			inert(r.Arm), inert(r.Axis), rule, inert(string(r.Outcome)),
			conclude.Value(r.Incumbent), conclude.Value(r.Candidate), conclude.Estimate(r), conclude.Interval(r),
			band(r), units, inert(strings.Join(r.Stamps, ", ")),
		})
	}
	table(out, cells)
}

// table takes cells that are inert already, and leaves out a column that says nothing.
func table(out *bytes.Buffer, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	var kept []int
	for column := range rows[0] {
		if slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" && row[column] != "-" }) {
			kept = append(kept, column)
		}
	}
	for i, row := range rows {
		for _, column := range kept {
			fmt.Fprintf(out, "| %s ", cmp.Or(row[column], "-"))
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(kept)) + "|\n")
		}
	}
	out.WriteString("\n")
}

func bullets(out *bytes.Buffer, title string, items []string) {
	var list strings.Builder
	for _, item := range items {
		item = inert(item)
		if item != "" {
			fmt.Fprintf(&list, "- %s\n", opensBlock.ReplaceAllString(item, `$1\$2`))
		}
	}
	if list.Len() > 0 {
		fmt.Fprintf(out, "%s\n", strings.TrimLeft(title+"\n\n"+list.String(), "\n"))
	}
}

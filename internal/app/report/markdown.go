package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/results"
)

// Markdown is a run's verdict and numbers, for a pull request. It needs only the record.
func Markdown(r *Run) []byte {
	rec := r.Record
	out := &bytes.Buffer{}
	fmt.Fprintf(out, "## %s\n\n", Inert(stamped(string(rec.Verdict), display.JoinAttempts(rec.Stamps))))
	if question := Inert(rec.Purpose.Question); question != "" {
		fmt.Fprintf(out, "**Question:** %s\n\n", question)
	}
	overview := display.NewOverview(rec)
	if overview == nil {
		bullets(out, "", strings.Split(rec.Reason, "\n"))
	} else {
		titledTables(out, overview.Tables()...)
		bullets(out, "", overview.Reason())
	}
	bullets(out, "**Next:**", strings.Split(rec.Next, "\n"))
	bullets(out, "**Warnings:**", slices.Concat(rec.Warnings, r.Notes))

	slicesInFull := display.SliceTables(rec.Slices)
	if overview == nil {
		everyRow(out, rec)
		titledTables(out, slicesInFull...)
	} else {
		titledTables(out, overview.SliceGrids(rec.Slices)...)
		bullets(out, "", overview.SliceFindings())
		out.WriteString("<details><summary>Every rule, axis and slice</summary>\n\n")
		everyRow(out, rec)
		titledTables(out, slicesInFull...)
		out.WriteString("</details>\n\n")
	}
	titledTables(out, display.JudgeTables(rec)...)

	plain := display.JoinAttempts(plainStamps(rec))
	costs := [][]string{{"arm", "cells done", "tokens", "cost", "stamps"}}
	for _, u := range usage(r) {
		cost := strings.Replace(u.Cost, "$", `\$`, 1)
		stamps := strings.Join(armStamps(rec, overview, u.Arm), ", ")
		costs = append(costs, []string{Inert(u.Arm), u.Cells, u.Tokens, cost, Inert(stamps)})
	}
	table(out, costs)
	bullets(out, "**Reuse and reserve:**", savings(rec))
	fmt.Fprintf(out, "Run %s, %s: %s.\n", Inert(rec.Run), date(rec), Inert(stamped(tally(rec.Cells), plain)))
	return out.Bytes()
}

func everyRow(out *bytes.Buffer, rec *results.Record) {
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
			rule = Inert(r.Rule + ": " + asks(r))
		}
		if r.Units > 0 {
			units = strconv.Itoa(r.Units)
		}
		cells = append(cells, []string{
			Inert(r.Arm), Inert(display.Measured(r)), rule, Inert(string(r.Outcome)),
			conclude.Value(r.Incumbent), conclude.Value(r.Candidate), conclude.Estimate(r), conclude.Interval(r),
			band(r), units, Inert(strings.Join(r.Stamps, ", ")),
		})
	}
	table(out, cells)
}

func titledTables(out *bytes.Buffer, tables ...display.Table) {
	for _, t := range tables {
		if t.Title != "" {
			fmt.Fprintf(out, "**%s**\n\n", Inert(t.Title))
		}
		var headings []string
		for i, heading := range slices.Concat(t.Headings, []string{"remarks", "stamps"}) {
			headings = append(headings, Inert(stamped(heading, t.ColumnStamps[i])))
		}
		cells := [][]string{headings}
		for _, line := range t.Lines {
			cells = append(cells, lineCells(line))
		}
		table(out, cells)
		if t.Notes != nil {
			fmt.Fprintf(out, "%s\n\n", Inert(strings.Join(t.Notes, " ")))
		}
	}
}

func lineCells(line display.Line) (cells []string) {
	marked := line.Chosen || line.Alarming
	for i, e := range line.Entries {
		cells = append(cells, boldIf(e.Alarming || marked && i == 0, Inert(e.Text)))
	}
	remarks := boldIf(marked, Inert(strings.Join(line.Remarks, "; ")))
	return append(cells, remarks, Inert(strings.Join(line.Stamps, ", ")))
}

func boldIf(bold bool, s string) string {
	if !bold || s == "" {
		return s
	}
	return "**" + s + "**"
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
		item = Inert(item)
		if item != "" {
			fmt.Fprintf(&list, "- %s\n", opensBlock.ReplaceAllString(item, `$1\$2`))
		}
	}
	if list.Len() > 0 {
		fmt.Fprintf(out, "%s\n", strings.TrimLeft(title+"\n\n"+list.String(), "\n"))
	}
}

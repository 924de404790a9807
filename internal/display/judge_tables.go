package display

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// JudgeTables has one table for each axis with prefer, and then one for each that was audited.
func JudgeTables(rec *results.Record) (tables []Table) {
	for _, group := range groupBy(rec.Preferences, func(p results.Preference) string { return p.Axis }) {
		tables = append(tables, preferenceTable(group))
	}
	for _, group := range groupBy(rec.Audits, func(a results.Audit) string { return a.Axis }) {
		tables = append(tables, auditTable(rec, group))
	}
	return tables
}

func preferenceTable(all []results.Preference) Table {
	t := Table{
		Title:    all[0].Axis + ": each reply against the incumbent's",
		Headings: []string{"arm", "wins", "ties", "losses", "order changed the vote", "longer reply won"},
	}
	for _, p := range all {
		line := Line{Stamps: append([]string{}, p.Stamps...), Entries: entries(
			p.Arm, strconv.Itoa(p.Wins), strconv.Itoa(p.Ties), strconv.Itoa(p.Losses),
			outOf(p.OrderChanged, p.Voted), outOf(p.LongerWon, p.Unequal),
		)}
		if p.Identical > 0 {
			line.Remarks = []string{text.Count(p.Identical, "tie") + " between identical replies, with no vote"}
		}
		t.Lines = append(t.Lines, line)
	}
	return t
}

func auditTable(rec *results.Record, all []results.Audit) Table {
	t := Table{
		Title:    all[0].Axis + ": the judge against people's labels",
		Headings: []string{"arm", "units", "labels agreed", "bias, interval"},
		Notes:    []string{"The bias is how much more the judge favours the candidate than people do."},
	}
	for _, a := range all {
		bias := withInterval(results.Row{Scale: conclude.Difference, Estimate: &a.Bias, Low: &a.Low, High: &a.High})
		line := Line{
			Entries:  entries(a.Arm, strconv.Itoa(a.Units), outOf(a.Agreed, a.Labels), bias),
			Stamps:   RunStamps(rec.Stamps),
			Alarming: a.FavoursCandidate,
		}
		if a.Test != "" {
			line.Remarks = append(line.Remarks, "in its own level, which "+string(a.Test)+" reads")
		}
		if a.FavoursCandidate {
			line.Remarks = append(line.Remarks, "the judge is shown to favour this arm")
		}
		t.Lines = append(t.Lines, line)
	}
	if slices.ContainsFunc(all, func(a results.Audit) bool { return !a.FavoursCandidate }) {
		t.Notes = append(t.Notes, "An audit can miss a small bias.")
	}
	return t
}

func outOf(part, whole int) string {
	if whole == 0 {
		return absent
	}
	return fmt.Sprintf("%d of %d", part, whole)
}

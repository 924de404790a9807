package display

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Incidental axes say what a cell took, and not how it came out.
func Incidental(a verdict.Axis) bool {
	isCount := cell.Process(a.Name) || a.Name == cell.SkillsUsed
	return cell.BuiltIn(a.Name) || a.FromServer || isCount && a.Unbounded()
}

// AxisOf finds a record's axis. One that the record does not describe has only its name.
func AxisOf(rec *results.Record, name string) verdict.Axis {
	if i := slices.IndexFunc(rec.Axes, func(a verdict.Axis) bool { return a.Name == name }); i >= 0 {
		return rec.Axes[i]
	}
	return verdict.Axis{Name: name}
}

// Measured names a row's axis, with its slice if it does not cover every case.
func Measured(r results.Row) string {
	if r.Where == "" {
		return r.Axis
	}
	return r.Axis + " where " + r.Where
}

// OutcomeNames are what tools call the score that says whether a case went well, the likeliest first.
var OutcomeNames = strings.Fields(`score success passed pass correct is_correct
	resolved is_resolved reward accuracy acc`)

// MainAxis names the axis that best shows the quality which was asked about. It is empty if the record has none.
func MainAxis(rec *results.Record) string {
	rows := slices.DeleteFunc(slices.Concat(rec.Rules, rec.Ungated), func(r results.Row) bool { return r.Axis == "" })
	if len(rows) == 0 { // as in a run that is held
		for _, axis := range rec.Axes {
			rows = append(rows, results.Row{Axis: axis.Name})
		}
	}
	if len(rows) == 0 {
		return ""
	}
	return mainRow(rec, rows).Axis
}

// mainRow is the first of the rows that best show the quality which was asked about.
func mainRow(rec *results.Record, rows []results.Row) results.Row {
	isTested := func(axis string) bool {
		return slices.ContainsFunc(rec.Rules, func(r results.Row) bool { return r.Rule != "" && r.Axis == axis })
	}
	rows = preferring(rows, func(r results.Row) bool { return r.Axis != "" && r.Test != verdict.Slices })
	rows = preferring(rows, func(r results.Row) bool { return !Incidental(AxisOf(rec, r.Axis)) })
	rows = preferring(rows, func(r results.Row) bool { return isTested(r.Axis) })
	rows = preferring(rows, func(r results.Row) bool { return r.Where == "" })
	rows = preferring(rows, func(r results.Row) bool { return r.Rule != "" })
	for _, name := range OutcomeNames {
		rows = preferring(rows, func(r results.Row) bool { return r.Rule == "" && r.Axis == name })
	}
	return rows[0]
}

// preferring keeps the rows that pass a test, or all of them if none does.
func preferring(rows []results.Row, passes func(results.Row) bool) []results.Row {
	if !slices.ContainsFunc(rows, passes) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(r results.Row) bool { return !passes(r) })
}

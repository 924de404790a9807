package display

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// An Overview sets three or more arms side by side. It comes from a record's rows alone, so old records have one too.
type Overview struct {
	// Main is one of the rows that measure the quality which was asked about.
	Main results.Row
	// CostAxis is cost, or tokens if no cost is known.
	CostAxis string
	// Arms has the incumbent first, then the chosen arm, and then the rest by verdict.
	Arms []Summary

	rec *results.Record
}

// A Summary is one arm's part in an [Overview].
type Summary struct {
	Arm              string
	Verdict          verdict.Verdict // empty without a gate
	Chosen, Unplayed bool
	// Main is its row on the main axis. The incumbent's has the estimate that the others are set against.
	Main results.Row
	// Mean is on the main axis. Like Cost and Seconds, it is for a cell.
	Mean, Cost, Seconds *float64
	// Harms are the rows of the slices on which it was shown worse.
	Harms []results.Row
	// Doubts are those of the slices on which absent or redrawn cells may hide that.
	Doubts []results.Row
}

// NewOverview returns nil for a run that is held, or that has fewer than three arms.
func NewOverview(rec *results.Record) *Overview {
	rows := slices.DeleteFunc(slices.Concat(rec.Rules, rec.Ungated), func(r results.Row) bool { return r.Arm == "" })
	byArm := groupBy(rows, func(r results.Row) string { return r.Arm })
	if rec.Verdict.Held() || len(byArm) == 0 || len(byArm)+len(Unplayed(rec)) < 2 {
		return nil
	}
	o := &Overview{Main: mainRow(rec, rows), CostAxis: cell.Tokens, rec: rec}
	if slices.ContainsFunc(rows, func(r results.Row) bool { return isWhole(r, cell.Cost) && r.Candidate != nil }) {
		o.CostAxis = cell.Cost
	}
	for _, own := range byArm {
		o.Arms = append(o.Arms, o.candidate(own))
	}
	for _, arm := range Unplayed(rec) {
		o.Arms = append(o.Arms, Summary{Arm: arm, Unplayed: true})
	}
	slices.SortStableFunc(o.Arms, func(a, b Summary) int { return cmp.Compare(a.place(), b.place()) })
	o.Arms = slices.Insert(o.Arms, 0, o.incumbent(rows))
	return o
}

// Unplayed names the candidates whose turn under first_of never came.
func Unplayed(rec *results.Record) []string {
	if rec.Choice == nil {
		return nil
	}
	return rec.Choice.Unplayed
}

func isWhole(r results.Row, axis string) bool { return r.Axis == axis && r.Where == "" }

func (o *Overview) isMain(r results.Row) bool {
	return r.Rule == o.Main.Rule && r.Axis == o.Main.Axis && r.Where == o.Main.Where
}

func (o *Overview) candidate(rows []results.Row) Summary {
	s := Summary{Arm: rows[0].Arm, Verdict: rows[0].ArmVerdict, Chosen: rows[0].Arm == o.rec.Chosen}
	s.Main.Stamps = rows[0].Stamps // for an arm that has no score on the main axis
	for _, r := range rows {
		if o.isMain(r) {
			s.Main, s.Mean = r, r.Candidate
		}
		if isWhole(r, o.CostAxis) {
			s.Cost = cmp.Or(s.Cost, r.Candidate)
		}
		if isWhole(r, cell.Seconds) {
			s.Seconds = cmp.Or(s.Seconds, r.Candidate)
		}
		if r.Test == verdict.Slices && r.Outcome == verdict.Rejected {
			s.Harms = append(s.Harms, r)
		}
		if r.Test == verdict.Slices && r.Outcome == verdict.Unresolved && r.Where != "" {
			s.Doubts = append(s.Doubts, r)
		}
	}
	return s
}

// incumbent takes each mean from the row with the most units, since a candidate may have stopped early.
func (o *Overview) incumbent(rows []results.Row) Summary {
	mean := func(matches func(results.Row) bool) (x *float64) {
		most := -1
		for _, r := range rows {
			if matches(r) && r.Incumbent != nil && r.Units > most {
				x, most = r.Incumbent, r.Units
			}
		}
		return x
	}
	s := Summary{
		Arm:     specs.Incumbent,
		Mean:    mean(o.isMain),
		Cost:    mean(func(r results.Row) bool { return isWhole(r, o.CostAxis) }),
		Seconds: mean(func(r results.Row) bool { return isWhole(r, cell.Seconds) }),
	}
	s.Main = results.Row{Scale: o.Main.Scale, Estimate: new(0.0), Stamps: RunStamps(o.Main.Stamps)}
	if o.Main.Scale == conclude.Level {
		s.Main.Estimate = s.Mean
	}
	if AxisOf(o.rec, o.Main.Axis).Pairwise {
		s.Mean = nil // its share of the votes is another against each candidate
	}
	return s
}

// place orders by verdict and never by score, since no candidate was tested against another.
func (s Summary) place() int {
	order := []verdict.Verdict{verdict.Accepted, verdict.NeedsSignature, verdict.Unresolved, verdict.Rejected}
	switch {
	case s.Chosen:
		return -2
	case s.Unplayed:
		return len(order)
	}
	return slices.Index(order, s.Verdict)
}

// placeOf is where an arm stands in Arms.
func (o *Overview) placeOf(arm string) int {
	return slices.IndexFunc(o.Arms, func(s Summary) bool { return s.Arm == arm })
}

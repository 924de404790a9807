package recorded

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// finish checks what a format has read, and completes its axes.
func (r *reading) finish() (*Source, error) {
	if len(r.Cells) == 0 {
		return nil, fault.At(r.name, "holds no cases").
			Hint("give a file with a result for each case; totals cannot be paired")
	}
	if !r.armUsed && r.sel.Arm != "" && r.sel.Arm != r.Model {
		return nil, fault.At(r.name, "holds one arm, and it is not named %q", r.sel.Arm).
			Hint(`choose no arm for this file; among several --arm, give it --arm ""`)
	}
	values := map[string][]float64{}
	for _, c := range r.Cells {
		for axis, x := range c.Reported {
			values[axis] = append(values[axis], x)
		}
	}
	names := slices.Sorted(maps.Keys(values))
	if len(names) == 0 {
		cells, first := text.Count(len(r.Cells), "cell"), r.Cells[0]
		return nil, fault.At(r.name, "has %s and no score (case %q: %s)", cells, first.CaseID, first.Reason).
			Hint("score or rerun it with the tool that wrote it")
	}
	if !r.scorerUsed { // the format has one axis
		if _, err := r.scorers(names); err != nil {
			return nil, err
		}
	}
	r.Means = map[string]float64{}
	r.Stated = map[string]string{}
	for _, name := range names {
		// A table says nothing of its own: only its columns' names were read.
		if better := r.axes[name].Better; better != "" && !r.tabular {
			r.Stated[name] = better
		}
		r.Axes = append(r.Axes, r.axis(name, values[name]))
		r.Means[name] = r.means.of(name)
	}
	slices.SortFunc(r.Cells, func(a, b Cell) int {
		return cmp.Or(cmp.Compare(a.Scene, b.Scene), cmp.Compare(a.CaseID, b.CaseID), cmp.Compare(a.Seed, b.Seed))
	})
	r.noteAgentErrors()
	return new(r.Source), nil // a copy, so that the file's content can be freed
}

// These start the notes on what was assumed of an axis.
const (
	assumedRange     = "the range of "
	assumedDirection = "higher is taken to be better on "
)

// NotesUnderSpec are the notes that stay true when a spec gives each axis its range and direction.
func (s *Source) NotesUnderSpec() []string {
	assumed := func(note string) bool {
		return strings.HasPrefix(note, assumedRange) || strings.HasPrefix(note, assumedDirection)
	}
	return slices.DeleteFunc(slices.Clone(s.Notes), assumed)
}

// axis completes what the format said. An interval is sound only if the range
// holds every value that could occur, so a guessed one is rounded outwards.
func (r *reading) axis(name string, values []float64) verdict.Axis {
	a := r.axes[name]
	a.Name = name
	a.Kind = cmp.Or(a.Kind, cell.Counted)
	if slices.Contains(r.sel.Lower, name) {
		a.Better = cmp.Or(a.Better, "lower")
	}
	a.Better = cmp.Or(a.Better, "higher")
	lo, hi := slices.Min(values), slices.Max(values)
	if span := a.Range(); span.Low < span.High && span.Low <= lo && hi <= span.High {
		return a
	}
	a.Min, a.Max = 0, roundUp(hi)
	a.Epsilon = 0
	if lo < 0 {
		a.Max = roundUp(max(hi, -lo))
		a.Min = -a.Max
	}
	if slices.ContainsFunc(values, func(x float64) bool { return x != 0 && x != 1 }) {
		r.note(assumedRange+"%s is assumed from the data to be [%g, %g], and %s to be better",
			name, a.Min, a.Max, a.Better)
	}
	return a
}

// roundUp is the least of 1, 5, 10, 100, 1000 and so on that is not below x.
func roundUp(x float64) float64 {
	switch {
	case x <= 1:
		return 1
	case x <= 5:
		return 5
	}
	return max(x, math.Pow(10, math.Ceil(math.Log10(x))))
}

package recorded

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

const (
	judged = "judged"
	// soleAxis names the score of a source that gives it no name.
	soleAxis = "score"
)

// A reading is a source on its way from a file. It holds every format to the
// same rules.
type reading struct {
	*file
	Source
	places     map[cell.Key]string
	axes       map[string]verdict.Axis // what the format says; the range may be left empty
	armUsed    bool
	scorerUsed bool
}

func newReading(f *file, format string) *reading {
	source := Source{Path: f.path, Format: format, Select: Select{Arm: f.sel.Arm, Scorer: f.sel.Scorer, Columns: map[string]string{}}}
	return &reading{file: f, Source: source, places: map[cell.Key]string{}, axes: map[string]verdict.Axis{}}
}

// newCell spells an id's accents one way, as macOS and others do not.
func newCell(id string, seed int) Cell {
	return Cell{Play: cell.Play{Key: cell.Key{CaseID: norm.NFC.String(id), Seed: seed}, Reported: map[string]float64{}}}
}

// add keeps a cell. One with a reason, or with no score, is missing.
func (r *reading) add(place string, c Cell) error {
	if first, twice := r.places[c.Key]; twice {
		return fault.At(place, "case %q appears twice on one seed, first at %s", c.CaseID, first).
			Hint("remove one, or tell repeats apart with a seed column and arms with an arm column")
	}
	r.places[c.Key], c.Status = place, cell.Done
	if c.Reason != "" || len(c.Reported) == 0 {
		c.Status, c.Reason, c.Reported = cell.Lost, cmp.Or(c.Reason, "the source has no score for it"), nil
	}
	r.Cells = append(r.Cells, c)
	return nil
}

// lack adds a missing cell, unless the source has that cell.
func (r *reading) lack(id string, seed int, reason string) {
	c := newCell(id, seed)
	if _, has := r.places[c.Key]; !has {
		c.Status, c.Reason, c.Reported = cell.Lost, reason, nil
		r.places[c.Key], r.Cells = r.name, append(r.Cells, c)
	}
}

func (r *reading) stamp(stamp string) {
	if !slices.Contains(r.Stamps, stamp) {
		r.Stamps = append(r.Stamps, stamp)
	}
}

func (r *reading) cutShort(have, planned int) {
	r.stamp(fmt.Sprintf("%s=%d/%d", StoppedEarly, have, planned))
}

func (r *reading) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// arm picks one of a file's arms: by its name, or by its number in the list.
func (r *reading) arm(names []string) (string, error) {
	r.armUsed = true
	want := r.sel.Arm
	if slices.Contains(names, want) && want != "" {
		return want, nil
	} else if want == "" && len(names) == 1 {
		return names[0], nil
	}
	list := ""
	for i, name := range names {
		number := "#" + strconv.Itoa(i+1)
		if want == number {
			return name, nil
		}
		list += fmt.Sprintf("\n  %s  %s", number, name)
	}
	what := fmt.Sprintf("has no arm %q", want)
	if want == "" {
		what = "holds " + text.Count(len(names), "arm")
	}
	return "", fault.At(r.name, "%s", what).Hint("choose one with --arm (in a spec, select.arm), by name or as '#1':%s", list)
}

// scorers returns those of a file's scores that are wanted: the one named, or all.
func (r *reading) scorers(names []string) ([]string, error) {
	r.scorerUsed = true
	switch want := r.sel.Scorer; {
	case want == "" || len(names) == 0:
		return names, nil
	case slices.Contains(names, want):
		return []string{want}, nil
	}
	return nil, fault.At(r.name, "has no score named %q", r.sel.Scorer).Hint("the choices are %s", text.List(names, 30))
}

// rivals refuses to choose among several ways of scoring the same replies.
func (r *reading) rivals(names []string) error {
	return fault.At(r.name, "was scored in %d ways", len(names)).
		Hint("choose one with --scorer (in a spec, select.scorer): %s", strings.Join(names, " or "))
}

// exchange keeps what was asked and answered, for a reader of the results.
func (c *Cell) exchange(asked, answered string) {
	c.Text = answered
	for _, e := range []cell.Event{{Role: "user", Content: asked}, {Role: "assistant", Content: answered}} {
		if e.Type = cell.Message; e.Content != "" {
			c.Events = append(c.Events, e)
		}
	}
}

func (r *reading) finish() (*Source, error) {
	if len(r.Cells) == 0 {
		return nil, fault.At(r.name, "holds no cases").Hint("give a file with a result for each case; totals cannot be paired")
	}
	if !r.armUsed && r.sel.Arm != "" && r.sel.Arm != r.Model {
		return nil, fault.At(r.name, "holds one arm, and it is not named %q", r.sel.Arm).Hint(`choose no arm for this file; among several --arm, give it --arm ""`)
	}
	values := map[string][]float64{}
	for _, c := range r.Cells {
		for axis, x := range c.Reported {
			values[axis] = append(values[axis], x)
		}
	}
	names := slices.Sorted(maps.Keys(values))
	if len(names) == 0 {
		return nil, fault.At(r.name, "has %s and no score (case %q: %s)", text.Count(len(r.Cells), "cell"), r.Cells[0].CaseID, r.Cells[0].Reason).
			Hint("score or rerun it with the tool that wrote it")
	}
	if !r.scorerUsed { // the format has one axis
		if _, err := r.scorers(names); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		r.Axes = append(r.Axes, r.axis(name, values[name]))
	}
	slices.SortFunc(r.Cells, func(a, b Cell) int {
		return cmp.Or(cmp.Compare(a.Scene, b.Scene), cmp.Compare(a.CaseID, b.CaseID), cmp.Compare(a.Seed, b.Seed))
	})
	return &r.Source, nil
}

// axis completes what the format said. An interval is sound only if the range
// holds every value that could occur, so a guessed one is rounded outwards.
func (r *reading) axis(name string, values []float64) verdict.Axis {
	a := r.axes[name]
	a.Name, a.Kind, a.Better = name, cmp.Or(a.Kind, cell.Counted), cmp.Or(a.Better, "higher")
	lo, hi := slices.Min(values), slices.Max(values)
	if span := a.Range(); span.Low < span.High && span.Low <= lo && hi <= span.High {
		return a
	}
	a.Min, a.Max, a.Epsilon = 0, roundUp(hi), 0
	if lo < 0 {
		a.Max = roundUp(max(hi, -lo))
		a.Min = -a.Max
	}
	if slices.ContainsFunc(values, func(x float64) bool { return x != 0 && x != 1 }) {
		r.note("the range of %s is assumed from the data to be [%g, %g], and %s to be better", name, a.Min, a.Max, a.Better)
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

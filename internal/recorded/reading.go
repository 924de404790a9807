package recorded

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// soleAxis names the score of a source that gives it no name.
const soleAxis = "score"

// A reading is a source on its way from a file. It holds every format to the
// same rules.
type reading struct {
	*file
	Source
	places     map[cell.Key]string
	axes       map[string]verdict.Axis // what the format says; the range may be left empty
	means      ownMeans
	tabular    bool // it was read as rows
	armUsed    bool
	scorerUsed bool
}

func newReading(f *file, format string) *reading {
	applied := Select{Arm: f.sel.Arm, Scorer: f.sel.Scorer, Columns: map[string]string{}}
	return &reading{
		file:   f,
		Source: Source{Path: f.path, Format: format, Select: applied, Versions: map[string]string{}},
		places: map[cell.Key]string{},
		axes:   map[string]verdict.Axis{},
		means:  newOwnMeans(),
	}
}

// newCell spells an id's accents one way, as macOS and others do not.
func newCell(id string, seed int) Cell {
	key := cell.Key{CaseID: norm.NFC.String(id), Seed: seed}
	return Cell{Play: cell.Play{Key: key, Reported: map[string]float64{}}}
}

// lose makes a cell missing.
func (c *Cell) lose(reason string) {
	c.Status = cell.Lost
	c.Reason = reason
	c.Reported = nil
}

// expect makes room for so many cells, before the first is added.
func (r *reading) expect(cells int) {
	r.Cells = make([]Cell, 0, cells)
	r.places = make(map[cell.Key]string, cells)
}

// add keeps a cell. One with a reason, or with no score, is missing.
func (r *reading) add(place string, c Cell) error {
	if first, twice := r.places[c.Key]; twice {
		return fault.At(place, "case %q appears twice on one seed, first at %s", c.CaseID, first).
			Hint("remove one, or tell repeats apart with a seed column and arms with an arm column")
	}
	r.places[c.Key] = place
	r.means.count(c.Reported)
	if c.agentError != "" && c.Reason == "" && len(c.Reported) == 0 {
		c.Reason = "error: " + c.agentError
	}
	c.Status = cell.Done
	if c.Reason != "" || len(c.Reported) == 0 {
		c.lose(cmp.Or(c.Reason, "the source has no score for it"))
	}
	r.Cells = append(r.Cells, c)
	return nil
}

// lack adds a missing cell, unless the source has that cell.
func (r *reading) lack(id string, seed int, reason string) {
	c := newCell(id, seed)
	if _, has := r.places[c.Key]; !has {
		c.lose(reason)
		r.places[c.Key] = r.name
		r.Cells = append(r.Cells, c)
	}
}

func (r *reading) stamp(s string) { r.Stamps = stamp.Add(r.Stamps, s) }

// selfJudged stamps results that the measured model judged. A hold quotes the evidence from the note.
func (r *reading) selfJudged(evidence string) {
	if !stamp.Has(r.Stamps, stamp.SelfJudged) {
		r.note("%s: %s", stamp.SelfJudged, evidence)
	}
	r.stamp(stamp.SelfJudged)
}

func inBothRoles(model string) string {
	return text.Excerpt(model) + " is named as the judge and as the model"
}

func (r *reading) cutShort(have, planned int) {
	r.stamp(stamp.OutOf(stamp.StoppedEarly, have, planned))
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
	}
	if want == "" && len(names) == 1 {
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
	return "", fault.At(r.name, "%s", what).
		Hint("choose one with --arm (in a spec, select.arm), by name or as '#1':%s", list)
}

// armByPart is [reading.arm] for arms whose names have parts. One part will do, if only one arm has it.
func (r *reading) armByPart(names []string, parts func(name string) []string) (string, error) {
	fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return r.sel.Arm == "" || !slices.Contains(parts(name), r.sel.Arm)
	})
	if len(fitting) != 1 {
		return r.arm(names)
	}
	r.armUsed = true
	return fitting[0], nil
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
	return nil, fault.At(r.name, "has no score named %q", r.sel.Scorer).
		Hint("the choices are %s", text.List(names, 30))
}

// rivals refuses to choose among several ways of scoring the same replies.
func (r *reading) rivals(names []string) error {
	return fault.At(r.name, "was scored in %d ways", len(names)).
		Hint("choose one with --scorer (in a spec, select.scorer): %s", strings.Join(names, " or "))
}

// exchange keeps what was asked and answered, for a reader of the results. Any calls between the two are not read.
func (c *Cell) exchange(asked, answered string) {
	c.Text = answered
	c.HidesOwnCalls = true
	for _, e := range []cell.Event{{Role: "user", Content: asked}, {Role: "assistant", Content: answered}} {
		if e.Content != "" {
			e.Type = cell.Message
			c.Events = append(c.Events, e)
		}
	}
}

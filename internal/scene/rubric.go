package scene

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Rubric is a judged axis of a scene.
type Rubric struct {
	specs.Rubric
	Axis specs.Axis
	Hash string // of what a judge is asked, so not of the exam
	// Pairwise is set for prefer, whose labels are votes between two replies.
	Pairwise bool

	dir string // of the file that holds it
}

// A Field is one thing that a judge is shown. The text of the images is their names, one to a line.
type Field struct{ Name, Text string }

// ArmsOwn reports whether the arm had a hand in the field.
func (f Field) ArmsOwn() bool {
	name := withoutPlace(f.Name)
	return name == "text" || name == "events"
}

// Images are the names of those that the field shows.
func (f Field) Images() []string {
	if f.Name != ImagesField {
		return nil
	}
	return strings.Fields(f.Text)
}

// errUnlabelled leaves a score absent, with no complaint, until its label comes.
var errUnlabelled = errors.New("no label yet")

func rubricCheck(l loader, axis specs.Axis) (method, error) {
	if axis.Rubric == nil {
		return method{}, fault.New("has no rubric").Hint("give the axis one")
	}
	return judgedCheck(l, axis, false)
}

func judgedCheck(l loader, axis specs.Axis, pairwise bool) (method, error) {
	rubric := axis.Rubric
	if !l.Setting.hasInput() && slices.Contains(rubric.Fields, "input") {
		const noInput = "has the field input, but the scene has no ask; " +
			"a recorded arm's own prompt would tell the judge which arm it is"
		return method{}, fault.New(noInput).Hint("add ask, or use case.COLUMN")
	}
	if l.Images == "" && slices.Contains(rubric.Fields, ImagesField) {
		return method{}, fault.New("has the field images, but the scene has none").
			Hint(`give the scene images: "COLUMN", or take images out of the fields`)
	}
	m := method{
		measure:     func(context.Context, scoring) (float64, error) { return 0, errUnlabelled },
		checkTraits: checkTraits{binary: true, readsEvents: true, pairwise: pairwise},
	}
	for _, field := range rubric.Fields {
		if column, ok := strings.CutPrefix(field, "case."); ok {
			m.columns = append(m.columns, column)
		}
	}
	parts := []string{rubric.Question, seal.Hash(rubric.Fields...)}
	for _, label := range rubric.Labels {
		parts = append(parts, label.Name, fmt.Sprint(label.Score))
		m.binary = m.binary && (label.Score == axis.Min || label.Score == axis.Max)
	}
	if axis.Pass.Tries() > 0 && !m.binary {
		return method{}, fault.New("has pass, and a label that scores neither 1 nor 0").Hint("remove one of them")
	}
	if pairwise {
		parts = append(parts, "pairwise")
	}
	m.definition = seal.Hash(parts...)
	judged := &Rubric{Rubric: *rubric, Axis: axis, Hash: m.definition, Pairwise: pairwise, dir: l.Dir}
	l.Rubrics = append(l.Rubrics, judged)
	return m, nil
}

// Names are those of the labels.
func (r *Rubric) Names() (names []string) {
	for _, l := range r.Labels {
		names = append(names, l.Name)
	}
	return names
}

// Find returns the label that an answer names, in any capitals. A number is
// known by its value, as a spreadsheet respells it.
func (r *Rubric) Find(answer string) (specs.Label, bool) {
	answer = strings.TrimSpace(answer)
	for _, label := range r.Labels {
		if strings.EqualFold(label.Name, answer) {
			return label, true
		}
	}
	number, err := strconv.ParseFloat(answer, 64)
	if err != nil {
		return specs.Label{}, false
	}
	for _, label := range r.Labels {
		if value, err := strconv.ParseFloat(label.Name, 64); err == nil && value == number {
			return label, true
		}
	}
	return specs.Label{}, false
}

// Show returns the rubric's fields of a play. The question is the scene's, and
// not as an arm's user wrapped it.
func (s *Scene) Show(r *Rubric, play cell.Play) (fields []Field) {
	asked, followed := s.Setting.split(play)
	for _, name := range r.Fields {
		f := Field{Name: name}
		switch name {
		case "input":
			f.Text = spellInput(asked)
		case ImagesField:
			f.Text = strings.Join(play.Images, "\n")
		case "text":
			f.Text = play.Text
		case "events":
			f.Text = Transcript(slices.Concat(asked, followed))
		default:
			f.Text, _ = s.Case(play.CaseID).Row.Text(strings.TrimPrefix(name, "case."))
		}
		fields = append(fields, f)
	}
	return fields
}

func spellInput(asked []cell.Event) string {
	if len(asked) == 1 && asked[0].Role == chat.User {
		return asked[0].Content
	}
	return Transcript(asked)
}

// ShowImages returns the images of a play, if the rubric's fields ask for them. run is the run's folder.
func (r *Rubric) ShowImages(play cell.Play, of *Case, run string) ([]chat.Image, error) {
	if !slices.Contains(r.Fields, ImagesField) {
		return nil, nil
	}
	images, err := shownImages(play, of, run)
	return encodeImages(images), err
}

// Transcript spells events for a judge. It leaves out what only some arms have,
// and later lines are indented so that no text can pass for another event.
func Transcript(events []cell.Event) string {
	var lines []string
	for _, e := range events {
		if e.Role == chat.System || e.Role == "developer" || e.Type == cell.Reasoning {
			continue
		}
		lines = append(lines, "["+text.Squeeze(speaker(e))+"] "+strings.ReplaceAll(e.Content, "\n", "\n    "))
	}
	return strings.Join(lines, "\n")
}

func speaker(e cell.Event) string {
	switch e.Type {
	case cell.ToolCall:
		return "call " + e.Tool
	case cell.DroppedCall:
		return "call, not run, " + e.Tool
	case cell.ToolResult:
		return "result"
	case cell.Episode:
		return "new task, in a fresh context"
	}
	return e.Role
}

// LikelyLabel is what a careful simulated judge makes of a play: the worst label
// for the simulated model's poor reply, and else the best.
func (s *Scene) LikelyLabel(r *Rubric, play cell.Play) string {
	if isPoor(s, play) == (r.Axis.Better == "higher") {
		return r.Labels[len(r.Labels)-1].Name
	}
	return r.Labels[0].Name
}

// isPoor reports whether a play is the simulated model's poor reply.
func isPoor(s *Scene, play cell.Play) bool {
	return !s.Needs().InTurns && play.Text == s.checks.rehearse(s.Case(play.CaseID), false)
}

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
}

// A Field is one thing that a judge is shown.
type Field struct{ Name, Text string }

// ArmsOwn reports whether the arm had a hand in the field.
func (f Field) ArmsOwn() bool { return f.Name == "text" || f.Name == "events" }

// errUnlabelled leaves a score absent, with no complaint, until its label comes.
var errUnlabelled = errors.New("no label yet")

func (c *check) useRubric(s *Scene) (string, error) {
	if s.Ask == "" && s.World == nil && slices.Contains(c.Rubric.Fields, "input") {
		return "", fault.New("has the field input, but the scene has no ask; a recorded arm's own prompt would give it away").Hint("add ask, or use case.COLUMN")
	}
	parts := []string{c.Rubric.Question, seal.Hash(c.Rubric.Fields...)}
	for _, l := range c.Rubric.Labels {
		parts = append(parts, l.Name, fmt.Sprint(l.Score))
	}
	for _, field := range c.Rubric.Fields {
		if column, ok := strings.CutPrefix(field, "case."); ok {
			c.columns = append(c.columns, column)
		}
	}
	c.measure = func(context.Context, sitting) (float64, error) { return 0, errUnlabelled }
	r := &Rubric{*c.Rubric, c.Axis, seal.Hash(parts...)}
	s.Rubrics = append(s.Rubrics, r)
	return r.Hash, nil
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
	i := slices.IndexFunc(r.Labels, func(l specs.Label) bool { return strings.EqualFold(l.Name, answer) })
	if x, err := strconv.ParseFloat(answer, 64); i < 0 && err == nil {
		i = slices.IndexFunc(r.Labels, func(l specs.Label) bool { y, err := strconv.ParseFloat(l.Name, 64); return err == nil && x == y })
	}
	if i < 0 {
		return specs.Label{}, false
	}
	return r.Labels[i], true
}

// Show returns the rubric's fields of a play. The question is the scene's, and
// not as an arm's user wrapped it.
func (s *Scene) Show(r *Rubric, play cell.Play) (fields []Field) {
	c, events := s.Case(play.CaseID), play.Events
	asked := []cell.Event{}
	switch {
	case s.Ask == "" && s.World == nil: // what a recorded arm was asked holds its own prompt
		events = events[max(0, slices.IndexFunc(events, fromArm)):]
	case s.World != nil:
		asked, events = events[:min(1, len(events))], events[min(1, len(events)):]
	default:
		for _, m := range append(slices.Clone(c.History), chat.Message{Role: chat.User, Content: c.Input}) {
			asked = append(asked, cell.Event{Role: m.Role, Type: cell.Message, Content: m.Content})
		}
		// An arm's events may open with the question in its own wrapping.
		events = events[min(len(events), play.History):]
		events = events[max(0, slices.IndexFunc(events, fromArm)):]
	}
	for _, name := range r.Fields {
		f := Field{Name: name}
		switch name {
		case "input":
			if f.Text = Transcript(asked); len(asked) == 1 && asked[0].Role == chat.User {
				f.Text = asked[0].Content
			}
		case "text":
			f.Text = play.Text
		case "events":
			f.Text = Transcript(slices.Concat(asked, events))
		default:
			f.Text, _ = c.Row.Text(strings.TrimPrefix(name, "case."))
		}
		fields = append(fields, f)
	}
	return fields
}

func fromArm(e cell.Event) bool { return e.Role == chat.Assistant }

// Transcript spells events for a judge. It leaves out what only some arms have,
// and later lines are indented so that no text can pass for another event.
func Transcript(events []cell.Event) string {
	var lines []string
	for _, e := range events {
		if e.Role == chat.System || e.Role == "developer" || e.Type == cell.Reasoning {
			continue
		}
		speaker := map[string]string{
			cell.ToolCall: "call " + e.Tool, cell.DroppedCall: "call, not run, " + e.Tool, cell.ToolResult: "result", cell.Episode: "new task, in a fresh context",
		}[e.Type]
		if speaker == "" {
			speaker = e.Role
		}
		lines = append(lines, "["+text.Squeeze(speaker)+"] "+strings.ReplaceAll(e.Content, "\n", "\n    "))
	}
	return strings.Join(lines, "\n")
}

// LikelyLabel is what a careful simulated judge makes of a play: the worst label
// for the simulated model's poor reply, and else the best.
func (s *Scene) LikelyLabel(r *Rubric, play cell.Play) string {
	c := s.Case(play.CaseID)
	if poor := s.World == nil && play.Text == s.rehearse(c, false); poor == (r.Axis.Better == "higher") {
		return r.Labels[len(r.Labels)-1].Name
	}
	return r.Labels[0].Name
}

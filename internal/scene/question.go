package scene

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A question is asked, and the reply is the arm's work. It is the setting of a scene that names no other.
var questionScene = settingDefinition{
	matches: func(specs.Scene) bool { return true },
	load:    func(l loader) (Setting, error) { return question{l.Scene}, nil },
}

type question struct{ scene *Scene }

func (question) Enter(_ context.Context, job cell.Job, _ Env) (Visit, error) {
	return &plainVisit{job}, nil
}

func (question) Needs() Needs  { return Needs{} }
func (question) Replays() bool { return false }
func (question) Seeded() bool  { return false }

func (q question) Suits(a *arm.Arm) error {
	if field := a.NeedsWorkdirFor(); field != "" && q.scene.Workdir.Path == "" {
		return fault.At(a.Spec.Place+"."+field, "has nowhere to go in the scene %s", q.scene.Name).
			Hint("add sandbox: true to the arm, or give the scene a workdir")
	}
	recorded := a.Traits().Recorded
	if !recorded && !q.hasInput() {
		return fault.At(q.scene.Place+".ask", "is missing, and the arm %s needs a question", a.Name).
			Hint(`add one, such as ask: "What is {{a}} + {{b}}?", a world or a conversation`)
	}
	if recorded && q.scene.Cases[0].Row.Get("id") == nil {
		const noID = "has no id column, by which the results of the recorded arm %s are found"
		return fault.At(q.scene.Place+".cases", noID, a.Name).
			Hint(`list the expected cases, as in cases: [{id: "a"}, {id: "b"}], or a file with that column`)
	}
	for _, c := range q.scene.Cases {
		if err := a.Accepts(c.ID, c.Input); err != nil {
			return fault.Within(q.scene.Place, err)
		}
		if err := a.Carries(len(c.History) > 0, len(c.Images) > 0); err != nil {
			return err
		}
	}
	return nil
}

func (q question) Told(play cell.Play) string { return q.scene.Case(play.CaseID).Input }

func (question) Opening(_ context.Context, c *Case, _ int) (seal.Digest, error) {
	return c.InputHash, nil
}

func (q question) hasInput() bool { return q.scene.Ask != "" || q.scene.Conversation != nil }

func (q question) shapedBy(column string) bool {
	return q.scene.Asks(column) || q.scene.Images != "" && column == q.scene.Images
}

func (q question) inputHash(c *Case) (seal.Digest, error) { return q.hashWith(c, nil), nil }

func (question) reach(*Case) ([]string, error) { return nil, nil }

// hashWith hashes what a case asks, and its values in some more columns.
func (q question) hashWith(c *Case, columns []string) seal.Digest {
	if !q.hasInput() { // recorded arms were asked elsewhere, so only the id and the scores are known
		known := []string{"id", c.ID}
		for _, axis := range q.scene.Axes {
			known = append(known, axis.Name)
		}
		return seal.Sum(known...)
	}
	said := make([]string, 0, 4)
	for _, e := range cell.EarlierEvents(c.History) {
		if e.Type == cell.ToolCall {
			e.Content = seal.Canonical([]byte(e.Content))
		}
		if e.Type != cell.Message {
			said = append(said, e.Type, e.Tool)
		}
		said = append(said, e.Role, text.Squeeze(e.Content))
	}
	for _, column := range columns {
		value, _ := c.Row.Text(column)
		said = append(said, value)
	}
	return seal.Sum(append(said, text.Squeeze(c.Input))...)
}

func (q question) split(play cell.Play) (asked, followed []cell.Event) {
	followed = play.Events
	if q.hasInput() {
		c := q.scene.Case(play.CaseID)
		asked = append(cell.EarlierEvents(c.History), cell.Event{Role: chat.User, Type: cell.Message, Content: c.Input})
		followed = followed[min(len(followed), play.History):]
	}
	// The events may open with the question in the arm's own wrapping, or with a recorded arm's own prompt.
	firstWord := slices.IndexFunc(followed, func(e cell.Event) bool { return e.Role == chat.Assistant })
	return asked, followed[max(0, firstWord):]
}

func (question) join(context.Context, *turnsVisit) error { return nil }

func (question) checker(l loader, axis specs.Axis) (checker, error) { return newChecker(l.Dir, axis) }

func (question) revisit(context.Context, cell.Play, Env) (revisit, error) { return revisit{}, nil }

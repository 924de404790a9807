package rescore

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
)

// A finder knows the present case of a stored play.
type finder struct {
	byID       map[inScene]*scene.Case
	byQuestion map[inScene][]*scene.Case
	// wrappers are the arms' texts around a question, by the arm's name.
	wrappers map[string]string
}

// inScene is an id or a question within one scene.
type inScene struct{ scene, text string }

func newFinder(p *plan.Plan) finder {
	f := finder{
		byID:       map[inScene]*scene.Case{},
		byQuestion: map[inScene][]*scene.Case{},
		wrappers:   map[string]string{},
	}
	for _, a := range p.Spec.Arms {
		f.wrappers[a.Name] = a.User
	}
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			f.byID[inScene{s.Name, c.ID}] = c
			if c.Input != "" && c.Row.Get("id") == nil {
				question := inScene{s.Name, withImages(c.Input, imagefile.Names(c.Images))}
				f.byQuestion[question] = append(f.byQuestion[question], c)
			}
		}
	}
	return f
}

// find goes by the play's case id, or else by its question: a case without an id column
// gets a new id when its answer is corrected.
func (f finder) find(play cell.Play) (id string, sameQuestion, found bool) {
	if c := f.byID[inScene{play.Scene, play.CaseID}]; c != nil {
		return c.ID, mayHaveAnswered(play, c), true
	}
	before, after, _ := strings.Cut(f.wrappers[play.Arm], "{{input}}")
	for step, event := range play.Events {
		question := strings.TrimSuffix(strings.TrimPrefix(event.Content, before), after)
		var matches []*scene.Case
		for _, c := range f.byQuestion[inScene{play.Scene, withImages(question, play.Images)}] {
			if slices.EqualFunc(cell.EarlierEvents(c.History), play.Events[:step], sameContent) {
				matches = append(matches, c)
			}
		}
		if len(matches) == 1 {
			return matches[0].ID, true, true
		}
	}
	return "", false, false
}

// withImages tells apart the cases that ask the same of other images.
func withImages(question string, images []string) string {
	return strings.Join(images, " ") + "\n" + question
}

func sameContent(a, b cell.Event) bool { return a.Content == b.Content }

// mayHaveAnswered is false only if the play shows what it was asked, and that is not the case's question.
func mayHaveAnswered(play cell.Play, c *scene.Case) bool {
	if !play.Recorded && !slices.Equal(play.Images, imagefile.Names(c.Images)) {
		return false
	}
	if c.Input == "" || play.Recorded || len(play.Events) == 0 {
		return true
	}
	return slices.ContainsFunc(play.Events, func(e cell.Event) bool { return strings.Contains(e.Content, c.Input) })
}

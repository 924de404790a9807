package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// LoadStored is the present scenes of the spec at path, with the arms, seeds and
// exceptions of a stored run. Its arms cannot play, and their files may be gone.
func LoadStored(path string, header *results.Header, record *results.Record) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	if record.Purpose.Kind == specs.Development && spec.Improve != nil {
		spec = spec.Developing(spec.Arms[0])
	}
	spec.Seeds, spec.Exceptions, spec.Purpose = readSeeds(record.Seeds), record.Exceptions, record.Purpose
	spec.Budget = specs.Budget{}
	p := &Plan{Spec: spec, Workshop: workshop.Find(filepath.Dir(spec.Path))}
	for _, a := range header.Arms {
		p.Arms = append(p.Arms, arm.Stored(a))
	}
	if err := p.loadScenes(); err != nil {
		return nil, err
	}
	for _, s := range p.Scenes {
		p.Notes = append(p.Notes, s.Notes...)
	}
	if len(p.Rubrics()) > 0 {
		p.Judge = &Judge{Hash: record.Hashes["judge"]}
	}
	return p, p.poolAxes(header.Kept)
}

// A Finder knows the present case of a stored play.
type Finder struct {
	plan    *Plan
	byID    map[[2]string]*scene.Case // each by scene first
	byInput map[[2]string][]*scene.Case
}

// Finder indexes the plan's cases.
func (p *Plan) Finder() Finder {
	f := Finder{p, map[[2]string]*scene.Case{}, map[[2]string][]*scene.Case{}}
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			if f.byID[[2]string{s.Name, c.ID}] = c; c.Input != "" && c.Row.Get("id") == nil {
				f.byInput[[2]string{s.Name, c.Input}] = append(f.byInput[[2]string{s.Name, c.Input}], c)
			}
		}
	}
	return f
}

// Case finds it by its id, or else by its question: a case without an id column
// gets a new id when its answer is corrected. asked says that the question is the same.
func (f Finder) Case(play cell.Play) (id string, asked, found bool) {
	if c := f.byID[[2]string{play.Scene, play.CaseID}]; c != nil {
		holds := func(e cell.Event) bool { return strings.Contains(e.Content, c.Input) }
		return c.ID, c.Input == "" || play.Recorded || len(play.Events) == 0 || slices.ContainsFunc(play.Events, holds), true
	}
	before, after := "", ""
	if i := slices.IndexFunc(f.plan.Spec.Arms, func(a specs.Arm) bool { return a.Name == play.Arm }); i >= 0 {
		before, after, _ = strings.Cut(f.plan.Spec.Arms[i].User, "{{input}}")
	}
	for step, e := range play.Events {
		question := strings.TrimSuffix(strings.TrimPrefix(e.Content, before), after)
		cases := slices.DeleteFunc(slices.Clone(f.byInput[[2]string{play.Scene, question}]), func(c *scene.Case) bool {
			return !slices.EqualFunc(c.History, play.Events[:step], func(m chat.Message, e cell.Event) bool { return m.Content == e.Content })
		})
		if len(cases) == 1 {
			return cases[0].ID, true, true
		}
	}
	return "", false, false
}

package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/text"
)

// A caseKey names a unit. In a scene without cases each seed is one.
type caseKey struct {
	scene, id string
	seed      int
}

func (k caseKey) String() string {
	if k.id == "" {
		return "scene " + k.scene
	}
	return fmt.Sprintf("case %q", k.id)
}

// pair lines the arms' cells up by id, and settles the axes.
func (c *comparison) pair() error {
	for _, a := range c.arms {
		for _, note := range a.Notes {
			c.warn("%s: %s", a.Name, note)
		}
	}
	if err := c.shareAxes(); err != nil {
		return err
	}
	all, scene := map[caseKey]bool{}, c.soleScene()
	for _, a := range c.arms {
		a.index(scene)
		for key := range a.cells {
			all[key] = true
		}
	}
	c.cases = slices.SortedFunc(maps.Keys(all), func(a, b caseKey) int {
		return cmp.Or(cmp.Compare(a.scene, b.scene), cmp.Compare(a.id, b.id), cmp.Compare(a.seed, b.seed))
	})
	for _, key := range c.cases {
		if err := c.sameQuestion(key); err != nil {
			return err
		}
		c.fillGaps(key)
	}
	return nil
}

// soleScene is the scene of cells that have none: the only one that the others have.
func (c *comparison) soleScene() string {
	scene := ""
	for _, a := range c.arms {
		for _, played := range a.Cells {
			if scene = cmp.Or(scene, played.Scene); played.Scene != "" && played.Scene != scene {
				return "cases"
			}
		}
	}
	return cmp.Or(scene, "cases")
}

func (a *Arm) index(scene string) {
	a.cells, a.seeds, a.measures = map[caseKey][]recorded.Cell{}, map[int]bool{}, map[[2]string]bool{}
	for _, played := range a.Cells {
		played.Arm, played.Scene = a.Name, cmp.Or(played.Scene, scene)
		key := caseKey{scene: played.Scene, id: played.CaseID}
		if key.id == "" {
			key.seed = played.Seed
		}
		a.cells[key], a.seeds[played.Seed] = append(a.cells[key], played), true
		for axis := range played.Reported {
			a.measures[[2]string{key.scene, axis}] = true
		}
	}
}

// sameQuestion refuses an id that two files give to different questions. Each
// format has its own way to tell, so only files of one format can be checked.
func (c *comparison) sameQuestion(key caseKey) error {
	first := c.arms[0]
	asked := first.questions(key)
	for _, a := range c.arms[1:] {
		own := a.questions(key)
		if a.Format == first.Format && len(asked) > 0 && len(own) > 0 && !slices.ContainsFunc(own, func(q string) bool { return slices.Contains(asked, q) }) {
			return fault.At(text.Path(a.File), "%s is another question here than in %s", key, text.Path(first.File)).
				Hint("run both on the same cases, with ids that do not depend on their order; or export tables without the question")
		}
	}
	return nil
}

func (a *Arm) questions(key caseKey) (questions []string) {
	for _, played := range a.cells[key] {
		if played.Question != "" {
			questions = append(questions, played.Question)
		}
	}
	return questions
}

// fillGaps gives an arm a lost cell wherever another played a seed that it uses
// too, and one for a case that it lacks altogether.
func (c *comparison) fillGaps(key caseKey) {
	played := map[int]bool{}
	for _, a := range c.arms {
		for _, own := range a.cells[key] {
			played[own.Seed] = true
		}
	}
	for _, a := range c.arms {
		lack := func(seed int) {
			at := cell.Key{Arm: a.Name, Scene: key.scene, CaseID: key.id, Seed: seed}
			a.cells[key] = append(a.cells[key], recorded.Cell{Play: cell.Play{Key: at, Status: cell.Lost, Reason: "it is not in the file"}})
		}
		absent := maps.Clone(played)
		for _, own := range a.cells[key] {
			delete(absent, own.Seed)
		}
		for seed := range absent {
			if a.seeds[seed] || key.id == "" {
				lack(seed)
			}
		}
		if len(a.cells[key]) == 0 {
			lack(a.Cells[0].Seed)
		}
		slices.SortFunc(a.cells[key], func(x, y recorded.Cell) int { return cmp.Compare(x.Seed, y.Seed) })
	}
}

func (c *comparison) unshared(a *Arm) error {
	ids := func(a *Arm) string {
		var ids []string
		for _, played := range a.Cells {
			ids = append(ids, text.Head(cmp.Or(played.CaseID, played.Scene), 60))
		}
		return text.List(slices.Compact(ids), 3)
	}
	return fault.At(text.Path(a.File), "shares no scored case with %s", text.Path(c.arms[0].File)).
		Hint("cases are paired by id: this file has %s, and the incumbent has %s", ids(a), ids(c.arms[0]))
}

package compare

import (
	"cmp"
	"fmt"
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

func caseOf(key cell.Key) caseKey {
	if key.CaseID == "" {
		return caseKey{scene: key.Scene, seed: key.Seed}
	}
	return caseKey{scene: key.Scene, id: key.CaseID}
}

func (k caseKey) compare(other caseKey) int {
	return cmp.Or(cmp.Compare(k.scene, other.scene), cmp.Compare(k.id, other.id), cmp.Compare(k.seed, other.seed))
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
	scene := c.soleScene()
	for _, a := range c.arms {
		a.nameCells(scene)
		a.survey()
	}
	c.listCases()
	for _, a := range c.arms {
		a.group(c.cases)
	}
	for i := range c.cases {
		if err := c.sameQuestion(i); err != nil {
			return err
		}
		c.fillGaps(i)
	}
	return nil
}

// soleScene is the scene of cells that have none: the only one that the others have.
func (c *comparison) soleScene() string {
	scene := ""
	for _, a := range c.arms {
		for _, played := range a.Cells {
			scene = cmp.Or(scene, played.Scene)
			if played.Scene != "" && played.Scene != scene {
				return "cases"
			}
		}
	}
	return cmp.Or(scene, "cases")
}

// nameCells gives each cell its arm, and a scene if it has none.
func (a *Arm) nameCells(scene string) {
	for i := range a.Cells {
		played := &a.Cells[i]
		played.Arm = a.Name
		played.Scene = cmp.Or(played.Scene, scene)
	}
}

// survey notes which seeds the arm uses, and what each of its scenes measures.
func (a *Arm) survey() {
	a.seeds = map[int]bool{}
	a.measures = map[sceneAxis]bool{}
	for _, played := range a.Cells {
		a.seeds[played.Seed] = true
		for axis := range played.Reported {
			a.measures[sceneAxis{played.Scene, axis}] = true
		}
	}
}

func (c *comparison) listCases() {
	for _, a := range c.arms {
		for _, played := range a.Cells {
			c.cases = append(c.cases, caseOf(played.Key))
		}
		slices.SortFunc(c.cases, caseKey.compare)
		c.cases = slices.Compact(c.cases)
	}
}

// group copies no cell: a source's cells are sorted, so those of one case lie together.
func (a *Arm) group(cases []caseKey) {
	a.byCase = make([][]recorded.Cell, len(cases))
	for rest := a.Cells; len(rest) > 0; {
		key := caseOf(rest[0].Key)
		n := 1
		for n < len(rest) && caseOf(rest[n].Key) == key {
			n++
		}
		i, _ := slices.BinarySearchFunc(cases, key, caseKey.compare)
		a.byCase[i] = slices.Clip(rest[:n]) // or filling a gap would overwrite the next case
		rest = rest[n:]
	}
}

// sameQuestion refuses an id that two files give to different questions. Each
// format has its own way to tell, so only files of one format can be checked.
func (c *comparison) sameQuestion(i int) error {
	first := c.arms[0]
	asked := questions(first.byCase[i])
	wasAsked := func(question string) bool { return slices.Contains(asked, question) }
	for _, a := range c.arms[1:] {
		own := questions(a.byCase[i])
		known := a.Format == first.Format && len(asked) > 0 && len(own) > 0
		if known && !slices.ContainsFunc(own, wasAsked) {
			return fault.At(a.place(), "%s is a different question here than in %s", c.cases[i], first.place()).
				Hint("run both on the same cases, with ids that do not depend on their order; " +
					"or export tables without the question")
		}
	}
	return nil
}

func questions(cells []recorded.Cell) (questions []string) {
	for _, played := range cells {
		if played.Question != "" {
			questions = append(questions, played.Question)
		}
	}
	return questions
}

// fillGaps gives an arm a lost cell wherever another played a seed that it uses
// too, and one for a case that it lacks altogether.
func (c *comparison) fillGaps(i int) {
	key := c.cases[i]
	var seeds []int
	for _, a := range c.arms {
		for _, played := range a.byCase[i] {
			seeds = append(seeds, played.Seed)
		}
	}
	slices.Sort(seeds)
	seeds = slices.Compact(seeds)
	for _, a := range c.arms {
		own := a.byCase[i]
		filled := own
		for _, seed := range seeds {
			expected := a.seeds[seed] || key.id == ""
			if expected && onSeed(own, seed) == nil {
				filled = append(filled, a.lostCell(key, seed))
			}
		}
		if len(filled) == 0 {
			filled = append(filled, a.lostCell(key, a.Cells[0].Seed))
		}
		slices.SortFunc(filled, func(x, y recorded.Cell) int { return cmp.Compare(x.Seed, y.Seed) })
		a.byCase[i] = filled
	}
}

// onSeed finds one of a case's cells, or returns nil.
func onSeed(cells []recorded.Cell, seed int) *recorded.Cell {
	i, found := slices.BinarySearchFunc(cells, seed, func(played recorded.Cell, seed int) int {
		return cmp.Compare(played.Seed, seed)
	})
	if !found {
		return nil
	}
	return &cells[i]
}

func (a *Arm) lostCell(key caseKey, seed int) recorded.Cell {
	at := cell.Key{Arm: a.Name, Scene: key.scene, CaseID: key.id, Seed: seed}
	return recorded.Cell{Play: cell.Play{Key: at, Status: cell.Lost, Reason: "it is not in the file"}}
}

func (c *comparison) unshared(a *Arm) error {
	first := c.arms[0]
	return fault.At(a.place(), "shares no scored case with %s", first.place()).
		Hint("cases are paired by id: this file has %s, and the incumbent has %s", a.someIDs(), first.someIDs())
}

func (a *Arm) someIDs() string {
	var ids []string
	for _, played := range a.Cells {
		ids = append(ids, text.Head(cmp.Or(played.CaseID, played.Scene), 60))
	}
	return text.List(slices.Compact(ids), 3)
}

package recorded

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

const scoresHint = "give the run's folder, with its scores.arrow; export other Arrow files as CSV"

// ownScores is what must be known of a scores.arrow to choose an arm and its axes.
// The file is then read again for that arm alone, so that its rows are never all in memory.
type ownScores struct {
	path string
	arms map[string]*ownArm

	// These are from the first row.
	run, scene, kind string
}

type ownArm struct {
	stamps []string          // of its first row
	kinds  map[string]string // by axis
}

func eachRow(path string, visit func(arrowfile.Row)) error {
	_, err := arrowfile.Each(path, results.Format, scoresHint, visit)
	return err
}

// keyOf leaves the arm out, as a source's cells do.
func keyOf(row arrowfile.Row) cell.Key {
	return cell.Key{Scene: row.Words("scene"), CaseID: row.Words("case_id"), Seed: row.Whole("seed")}
}

func surveyScores(path string) (*ownScores, error) {
	s := &ownScores{path: path, arms: map[string]*ownArm{}}
	if err := eachRow(path, s.survey); err != nil {
		return nil, err
	}
	if len(s.arms) > 0 && (s.kind == "" || s.scene == "") {
		return nil, fault.At(text.Path(path), "is not the scores.arrow of a run").Hint(scoresHint)
	}
	return s, nil
}

func (s *ownScores) survey(row arrowfile.Row) {
	if len(s.arms) == 0 {
		s.run = row.Words("run")
		s.scene = row.Words("scene")
		s.kind = row.Words("kind")
	}
	name, axis := row.Words("arm"), row.Words("axis")
	arm := s.arms[name]
	if arm == nil {
		arm = &ownArm{stamps: row.Stamps(), kinds: map[string]string{}}
		s.arms[name] = arm
	}
	if _, seen := arm.kinds[axis]; !seen {
		arm.kinds[axis] = row.Words("kind")
	}
}

func ownCells(r *reading, scores *ownScores, arm string, redrawn bool) error {
	kinds := scores.arms[arm].kinds
	axes, err := r.scorers(slices.Sorted(maps.Keys(kinds)))
	if err != nil {
		return err
	}
	for axis, kind := range kinds {
		if _, known := r.axes[axis]; !known {
			r.axes[axis] = verdict.Axis{Kind: kind}
		}
	}
	g := gathering{arm: arm, axes: axes, place: text.Path(scores.path), byKey: map[cell.Key]*Cell{}}
	if err := eachRow(scores.path, g.addScore); err != nil {
		return err
	}
	if g.err != nil {
		return g.err
	}
	cells := filepath.Join(filepath.Dir(scores.path), cellsFile)
	if err := g.addUnscored(cells, scores.run); err != nil {
		r.note("the totals lack what failed and lost cells took, as %s cannot be read", text.Path(cells))
	}
	if redrawn {
		ownRedraws(r, scores, arm, g.cells)
	}
	r.expect(len(g.cells))
	for _, c := range g.cells {
		if err := r.add(g.place, *c); err != nil {
			return err
		}
	}
	return nil
}

// A gathering puts one arm's rows together as cells.
type gathering struct {
	arm, place string
	axes       []string // those that were chosen
	cells      []*Cell
	byKey      map[cell.Key]*Cell
	err        error
}

func (g *gathering) addScore(row arrowfile.Row) {
	if row.Words("arm") != g.arm {
		return
	}
	key := keyOf(row)
	c := g.byKey[key]
	if c == nil {
		c = new(newCell(key.CaseID, key.Seed))
		c.Scene = key.Scene
		g.byKey[key] = c
		g.cells = append(g.cells, c)
	}
	axis, value := row.Words("axis"), row.Number("value")
	if _, twice := c.Reported[axis]; twice && g.err == nil {
		g.err = fault.At(g.place, "case %q appears twice on one seed", c.CaseID).
			Hint("give one run's scores, not several stacked")
	}
	if value == nil {
		return
	}
	if i := slices.Index(g.axes, axis); i >= 0 {
		c.Reported[g.axes[i]] = *value // all the cells share that copy of the name
	}
}

// addUnscored reads what failed and lost cells took, which only cells.arrow holds.
// That file has every reply too, so it is left unread if all the cells have their usage.
func (g *gathering) addUnscored(path, run string) error {
	lacksUsage := func(c *Cell) bool {
		_, tokens := c.Reported[cell.Tokens]
		_, cost := c.Reported[cell.Cost]
		return !tokens && !cost
	}
	wanted := slices.Contains(g.axes, cell.Tokens) || slices.Contains(g.axes, cell.Cost)
	if !wanted || !slices.ContainsFunc(g.cells, lacksUsage) || !disk.Exists(path) {
		return nil
	}
	return eachRow(path, func(row arrowfile.Row) {
		if row.Words("status") == string(cell.Done) || row.Words("arm") != g.arm || row.Words("run") != run {
			return
		}
		if c := g.byKey[keyOf(row)]; c != nil && lacksUsage(c) {
			c.Unscored = chat.Usage{Tokens: row.Number("tokens"), Cost: row.Number("cost")}
		}
	})
}

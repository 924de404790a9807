// Package scene turns a spec's scene into jobs for an arm, and scores what comes back.
package scene

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/world"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Scene is one kind of job, with its cases and its checks.
type Scene struct {
	specs.Scene
	// Cases are in the order written. A scene without cases has one, with no ID.
	Cases []*Case
	World *world.World // nil unless it is one
	// Process are the process axes that its cells are counted on.
	Process []string
	// Kept are the axes of what compress keeps, if any arm has that.
	Kept    []string
	Rubrics []*Rubric
	Hashes  Hashes
	Notes   []string
	// Strike takes keys out of what a checker says.
	Strike func(string) string

	ask          template
	setup        *proc.Program // with the files of the workdir; nil without one
	guarded      []string
	holdsTests   bool // the workdir seems to
	setupColumns []string
	checks       []*check
	ids          text.Numbering // of Cases, in order
}

// Hashes tell one scene from another, in parts so that a refusal can say what changed.
type Hashes struct {
	Ask, Cases, Axes string
	World, Workdir   string // empty without one
}

// Load reads a scene's cases and prepares its checks. root is the workshop.
func Load(spec specs.Scene, root string) (*Scene, error) {
	s := &Scene{Scene: spec, ask: parseTemplate(spec.Ask), Strike: strings.Clone}
	uses := map[string]string{} // column -> the place that names it
	for _, column := range s.ask.columns {
		uses[column] = spec.Place + ".ask"
	}
	if spec.History != "" {
		uses[spec.History] = spec.Place + ".history"
	}
	for _, word := range spec.Setup {
		for _, column := range parseTemplate(word).columns {
			uses[column], s.setupColumns = spec.Place+".setup", append(s.setupColumns, column)
		}
	}
	if err := s.loadSetting(root); err != nil {
		return nil, err
	}
	var axes []string
	for _, axis := range s.Axes {
		c, err := s.newCheck(axis, root)
		if err != nil {
			return nil, err
		}
		if axes = append(axes, c.hash); axis.Check != "" {
			s.checks = append(s.checks, c)
		}
		for _, column := range c.columns {
			uses[column] = axis.Place
		}
	}
	if columns := slices.Sorted(maps.Keys(uses)); spec.Cases == nil && len(columns) > 0 {
		return nil, fault.At(uses[columns[0]], "uses the column %q, but the scene has no cases", columns[0]).Hint(`add cases: "FILE.csv"`)
	}
	if err := s.loadCases(uses); err != nil {
		return nil, err
	}
	s.Hashes.Ask, s.Hashes.Axes = seal.Hash(spec.Ask, spec.History), seal.Hash(axes...)
	return s, nil
}

func (s *Scene) loadSetting(root string) (err error) {
	if s.Workdir.Path != "" {
		s.Hashes.Workdir, err = s.loadWorkdir()
	} else if s.Scene.World.Path != "" {
		if err = s.loadWorld(root); err == nil {
			s.Hashes.World = s.World.Hash
		}
	}
	return err
}

// HasCases reports whether the scene samples cases, and not only seeds.
func (s *Scene) HasCases() bool { return s.Scene.Cases != nil }

// Case returns the case of an id, or nil.
func (s *Scene) Case(id string) *Case {
	if n := s.ids.Of(id); n > 0 {
		return s.Cases[n-1]
	}
	return nil
}

// Asks reports whether the scene's question shows a column.
func (s *Scene) Asks(column string) bool { return slices.Contains(s.ask.columns, column) }

// Measures reports whether the scene's cells get a score on an axis.
func (s *Scene) Measures(axis string) bool {
	return cell.BuiltIn(axis) || s.Checks(axis) || slices.Contains(s.Process, axis) || slices.Contains(s.Kept, axis)
}

// Checks reports whether an axis is one of the scene's own.
func (s *Scene) Checks(axis string) bool { return s.check(axis) != nil }

// Reported reports whether an axis takes the arm's own word.
func (s *Scene) Reported(axis string) bool {
	c := s.check(axis)
	return c != nil && c.Check == "reported"
}

// Instant reports whether every check only reads the play, and so can neither hang nor end the run.
func (s *Scene) Instant() bool {
	return !slices.ContainsFunc(s.checks, func(c *check) bool { return c.test == nil && c.Check != "reported" })
}

// Runs reports whether a user's program scores an axis.
func (s *Scene) Runs(axis string) bool {
	c := s.check(axis)
	return c != nil && c.Check == "command"
}

func (s *Scene) check(axis string) *check {
	for _, c := range s.checks {
		if c.Name == axis {
			return c
		}
	}
	return nil
}

// Job is what an arm is given for one cell.
func (s *Scene) Job(arm string, c *Case, seed int) cell.Job {
	job := cell.Job{
		Key:          cell.Key{Arm: arm, Scene: s.Name, CaseID: c.ID, Seed: seed},
		SamplingSeed: samplingSeed(s.Name, c.ID, seed),
		History:      c.History,
		Input:        c.Input,
		CountKept:    len(s.Kept) > 0,
		Rehearse:     func(well bool) (chat.Message, error) { return chat.Message{Content: s.rehearse(c, well)}, nil },
	}
	if s.World != nil {
		job.Enter = func(ctx context.Context) (cell.Visit, error) {
			return s.World.Enter(ctx, job.SamplingSeed, c.Row.All())
		}
	}
	return job
}

// samplingSeed leaves the arm out, so that cells are paired, and lies in
// 1..2^31-1, which every server takes as it is.
func samplingSeed(scene, caseID string, seed int) int {
	return int(seal.Sum(scene, caseID, strconv.Itoa(seed)).Short()>>4%(1<<31-1)) + 1
}

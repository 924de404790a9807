// Package scene turns a spec's scene into jobs for an arm, and scores what comes back.
//
// Each setting of a scene has a file of its own, and setting.go lists them.
// check.go lists the checks. Other packages never ask which setting or check they have.
package scene

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Scene is one kind of job, with its cases and its checks.
type Scene struct {
	specs.Scene
	Setting Setting
	// Cases are in the order written. A scene without cases has one, with no ID.
	Cases []*Case
	// Process are the process axes that its cells are counted on.
	Process []string
	// Kept are the axes of what compress keeps, if any arm has that.
	Kept []string
	// ServerAxes are those that its cells are counted on.
	ServerAxes []string
	Skills     Skills

	Rubrics []*Rubric
	Hashes  Hashes
	Notes   []string
	// Unfit refuses the first case that a check could not score as it was meant to. No cell may be played then.
	// The scene still loads, so that a run which an earlier version made with it can be verified and rescored.
	Unfit error

	// base is the setting without its additions.
	base    Setting
	ask     template
	checks  checkList
	images  imageFinder
	imports []string       // the files that its Jsonnet checks import
	ids     text.Numbering // of Cases, in order
	// listed are the tools of its MCP servers, once they are known.
	listed []chat.Tool
	// unprinted are the views whose fingerprints [LoadToShow] left out.
	unprinted [][]string
}

// Hashes tell one scene from another, in parts so that a refusal can say what changed.
type Hashes struct {
	Ask, Cases, Axes string
	// Setting has what the setting adds, by the name that it has in a lock, such as "world".
	Setting map[string]string
}

// Parts are the hashes by the names that they have in a lock. It leaves out those that are empty.
func (h Hashes) Parts() map[string]string {
	parts := map[string]string{"ask": h.Ask, "cases": h.Cases, "axes": h.Axes}
	maps.Copy(parts, h.Setting)
	maps.DeleteFunc(parts, func(_, hash string) bool { return hash == "" })
	return parts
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

// Job is one cell's question. The arm gets it by way of [Scene.Enter].
func (s *Scene) Job(armName string, c *Case, seed int) cell.Job {
	job := cell.Job{
		Key:          cell.Key{Arm: armName, Scene: s.Name, CaseID: c.ID, Seed: seed},
		SamplingSeed: samplingSeed(s.Name, c.ID, seed),
		History:      c.History,
		Input:        c.Input,
		Images:       cell.Images{Count: len(c.Images)},
		CountKept:    len(s.Kept) > 0,
		Rehearse: func(well bool) (chat.Message, error) {
			return chat.Message{Content: s.checks.rehearse(c, well)}, nil
		},
	}
	if s.Skills.Checked {
		job.RehearseLoads = func(well bool) []cell.SkillLoad { return s.checks.rehearseLoads(c, well) }
	}
	return job
}

// samplingSeed leaves the arm out, so that cells are paired, and lies in
// 1..2^31-1, which every server takes as it is.
func samplingSeed(scene, caseID string, seed int) int {
	return int(seal.Sum(scene, caseID, strconv.Itoa(seed)).Short()>>4%(1<<31-1)) + 1
}

// Enter prepares the setting for one cell. A setup that fails is a [chat.Loss].
func (s *Scene) Enter(ctx context.Context, job cell.Job, env Env) (Visit, error) {
	visit, err := enterWithImages(ctx, s, job, env)
	inTurns := s.Needs().InTurns || env.Arm != nil && arm.NeedsVisit(env.Arm)
	if err != nil || !inTurns {
		return visit, err
	}
	return enterTurns(ctx, s, visit, env)
}

func enterWithImages(ctx context.Context, s *Scene, job cell.Job, env Env) (Visit, error) {
	if s.Images == "" {
		return s.Setting.Enter(ctx, job, env)
	}
	images, err := readImages(s.Case(job.CaseID).Images)
	if err != nil {
		return nil, err
	}
	visit, err := s.Setting.Enter(ctx, job, env)
	if err != nil {
		return nil, err
	}
	return &imageVisit{Visit: visit, images: images, copies: imageCopies{env: env}}, nil
}

// Needs are those of its setting.
func (s *Scene) Needs() Needs { return s.Setting.Needs() }

// Replays reports whether [Scene.Audit] plays a done cell through the setting again.
func (s *Scene) Replays() bool { return s.Setting.Replays() }

// Ready says which checker this machine cannot run.
func (s *Scene) Ready() error {
	for _, c := range s.checks {
		if c.ready == nil {
			continue
		}
		if err := c.ready(); err != nil {
			return fault.Within(c.Place, err)
		}
	}
	return nil
}

// Instant reports whether every check only reads the play, and so can neither hang nor end the run.
func (s *Scene) Instant() bool {
	return !slices.ContainsFunc(s.checks, func(c *check) bool { return !c.instant })
}

// GradesWork reports whether a check looks at the workdir.
func (s *Scene) GradesWork() bool {
	return s.Needs().Workdir != "" && slices.ContainsFunc(s.checks, func(c *check) bool { return c.runsProgram })
}

// ReplyIsWork reports whether an arm is measured by its reply, and not by its calls or its files.
func (s *Scene) ReplyIsWork() bool { return !s.Needs().InTurns && !s.GradesWork() }

// Measures reports whether the scene's cells get a score on an axis.
func (s *Scene) Measures(axis string) bool {
	return cell.BuiltIn(axis) || s.Checks(axis) || s.Skills.Counted && axis == cell.SkillsUsed ||
		slices.Contains(s.Process, axis) || slices.Contains(s.Kept, axis) || slices.Contains(s.ServerAxes, axis)
}

// Checks reports whether an axis is one of the scene's own.
func (s *Scene) Checks(axis string) bool { return s.checks.find(axis) != nil }

// Reported reports whether an axis takes the arm's own word.
func (s *Scene) Reported(axis string) bool { return s.checks.traits(axis).reported }

// Runs reports whether a user's program scores an axis.
func (s *Scene) Runs(axis string) bool { return s.checks.traits(axis).runsProgram }

// SettingMeasures reports whether an axis is the setting's own, and so reads no reply.
func (s *Scene) SettingMeasures(axis string) bool { return s.checks.traits(axis).ofSetting }

// Binary reports whether an axis can score only the two ends of its range.
func (s *Scene) Binary(axis string) bool { return s.checks.traits(axis).binary }

package plan

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// checkersOf lists the programs of an arm's harness.
func checkersOf(a specs.Arm) (all []specs.Checker) {
	if lint := a.Harness.Lint; lint != nil {
		all = append(all, lint.Checker)
	}
	if done := a.Harness.DoneCheck; done != nil {
		all = append(all, done.Checker)
	}
	return all
}

// scenesConfine reports whether arms work in some scene's workdir through a server that has a sandbox.
func scenesConfine(spec *specs.Spec) bool {
	servesWorkdir := func(s specs.Scene) bool { return s.Workdir.Path != "" && len(s.MCP) > 0 }
	return hasSandbox(spec) && slices.ContainsFunc(spec.Scenes, servesWorkdir)
}

// vetCheckers refuses a harness's program that names a workdir's own files.
// Those lack the arm's work, and may hold what the scene's setup takes out.
func vetCheckers(spec *specs.Spec) error {
	for _, a := range spec.Arms {
		for _, c := range checkersOf(a) {
			for _, path := range slices.Concat(proc.FilesAmong(c.Dir, c.Check), c.Files) {
				overlaps := func(s specs.Scene) bool {
					return s.Workdir.Path != "" && (isInside(s.Workdir.Path, path) || isInside(path, s.Workdir.Path))
				}
				if n := slices.IndexFunc(spec.Scenes, overlaps); n >= 0 {
					return fault.At(c.Place, "names %s, from which the cells of %s are copied",
						text.Path(path), spec.Scenes[n].Name).
						Hint("the check runs in the cell's workdir, so name a file there as seen from inside it, " +
							"and leave it out of files")
				}
			}
		}
	}
	return nil
}

// vetLints refuses a lint that would check nothing, where all the tools of its arm are known.
// Any other arm warns of that as it plays.
func vetLints(p *Plan) error {
	var tools []chat.Tool
	for _, s := range p.Scenes {
		tools = append(tools, s.Needs().Tools...)
	}
	for _, a := range p.Arms {
		if lint := a.Spec.Harness.Lint; lint != nil && a.Traits().UsesTools && !hasServers(a) {
			if err := harness.VetLint(lint, tools); err != nil {
				return err
			}
		}
	}
	return nil
}

// editableChecks looks for a done_check that an arm could turn green by editing what it runs.
func editableChecks(p *Plan, a *arm.Arm) (slips []string) {
	done := a.Spec.Harness.DoneCheck
	for _, s := range p.Scenes {
		if done == nil || s.Workdir.Path == "" || s.Editable != nil {
			continue
		}
		const open = "arm %s: it can edit any tests that its done_check runs in the workdir of %s"
		slip := fmt.Sprintf(open, a.Name, s.Name)
		if script := proc.ScriptIn(s.Workdir.Path, done.Check); script != nil {
			slip += ", but the check sees no change to " + script[0]
		}
		slips = append(slips, slip+"; say what the arm may change with the scene's editable")
	}
	return slips
}

// scoringChecks looks for a done_check that tells the model what a scene's check will say.
// That is no fault where the agent has the same tests in use, and no file of a workdir can be kept from it.
func scoringChecks(p *Plan, a *arm.Arm) (slips []string) {
	done := a.Spec.Harness.DoneCheck
	if done == nil || done.Tries == 0 {
		return nil
	}
	for _, s := range p.Spec.Scenes {
		for _, axis := range s.Axes {
			if slices.Equal(axis.Command, done.Check) || runSameScript(s.Workdir.Path, axis.Command, done.Check) {
				const told = "arm %s: its done_check runs what scores %s in %s, " +
					"so a gain there may come only from being told the score; " +
					"score with checks that are outside the workdir and the arm"
				slips = append(slips, fmt.Sprintf(told, a.Name, axis.Name, s.Name))
			}
		}
	}
	return slips
}

// runSameScript reports whether two commands run one script of a workdir. Each of the three may be empty.
func runSameScript(workdir string, one, other []string) bool {
	if workdir == "" || len(one) == 0 || len(other) == 0 {
		return false
	}
	script := proc.ScriptIn(workdir, one)
	return script != nil && slices.Equal(script, proc.ScriptIn(workdir, other))
}

// otherCheck looks for a candidate whose false_done would be set beside a count of something else.
func otherCheck(p *Plan, a *arm.Arm) []string {
	incumbent := p.Arms[0]
	if a.DoneCheck == "" || incumbent.DoneCheck == "" || a.DoneCheck == incumbent.DoneCheck {
		return nil
	}
	return []string{"arm " + a.Name + ": its done_check is not the incumbent's, so their false_done cannot be compared"}
}

// checkSlips are those of an arm's done_check.
func checkSlips(p *Plan, a *arm.Arm) []string {
	return slices.Concat(editableChecks(p, a), scoringChecks(p, a), otherCheck(p, a))
}

// movedCheckers leads the programs of a harness into the revision's copy.
func movedCheckers(r revision, h specs.Harness) specs.Harness {
	return withCheckers(h, func(c *specs.Checker) {
		c.Dir = r.moved(c.Dir)
		c.Check = each(c.Check, r.movedWord)
		c.Files = each(c.Files, r.moved)
		c.Sandbox = movedSandbox(r, c.Sandbox)
	})
}

// withCheckers copies a harness, with a change to each of its programs.
func withCheckers(h specs.Harness, change func(*specs.Checker)) specs.Harness {
	if h.Lint != nil {
		h.Lint = new(*h.Lint)
		change(&h.Lint.Checker)
	}
	if h.DoneCheck != nil {
		h.DoneCheck = new(*h.DoneCheck)
		change(&h.DoneCheck.Checker)
	}
	return h
}

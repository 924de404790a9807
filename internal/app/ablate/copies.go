package ablate

// An agent may get the original's text some other way, such as from a copy in its workdir.
// No section then seems needed, whatever it says. This file guards against that.

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// vetWorkdirs refuses a subject that every version could still read whole.
func (s *subject) vetWorkdirs(spec *specs.Spec) error {
	scene, name := plan.LeftInWorkdir(spec, spec.Arms[0], s.path)
	if scene == "" {
		return nil
	}
	way := fmt.Sprintf("give it to the incumbent as overlay: %q: %q", name, disk.Rel(filepath.Dir(spec.Path), s.path))
	if s.skill != nil {
		folder := filepath.ToSlash(filepath.Dir(name))
		way = fmt.Sprintf("give the incumbent skills_dir: %q, if the agent looks there", folder)
	}
	const whole = "is also %s in the workdir of the scene %s, where the agent could read the sections that are dropped"
	return fault.At(text.Path(s.path), whole, name, scene).Hint("%s; or move it out of the workdir", way)
}

// shownByGit warns of each workdir in which a shorter version takes the place of a file that git may hold.
func (s *subject) shownByGit(spec *specs.Spec) (warnings []string) {
	for _, scene := range spec.Scenes {
		dir := scene.Workdir.Path
		if dir == "" || !disk.Exists(filepath.Join(dir, ".git")) {
			continue
		}
		for _, name := range s.namesInWorkdir(spec.Arms[0]) {
			if disk.Exists(filepath.Join(dir, name)) {
				warnings = append(warnings, fmt.Sprintf("if %s is committed in %s, git diff shows the agent the "+
					"sections that are dropped. Use a repository without that file", name, text.Path(dir)))
			}
		}
	}
	return warnings
}

// namesInWorkdir are those under which the arm's command is given the subject.
func (s *subject) namesInWorkdir(a specs.Arm) (names []string) {
	if s.skill != nil && len(a.Command) > 0 {
		return []string{path.Join(a.SkillsDir, s.skill.Name)}
	}
	for _, name := range slices.Sorted(maps.Keys(a.Overlay)) {
		if isSameFile(a.Overlay[name].Path, s.path) {
			names = append(names, name)
		}
	}
	return names
}

// mayGoUnread reports whether nothing shows that the agent depends on the version that it is given.
// A model is sent that version. Any other agent must be shown to change when every section is dropped.
// That is one trial, since among many sections some would seem to matter by chance.
func (a *Ablation) mayGoUnread(c *chooser) (bool, error) {
	if a.spec.Arms[0].Model != nil {
		return false, nil
	}
	emptied, err := c.trialOf(slices.Concat(a.eachAlone()...))
	if err != nil || emptied.Finding == Matters || emptied.Finding == Harms {
		return false, err
	}
	o := &a.outcome
	o.Reason = "the agent was not shown to change even with every section dropped, so nothing was written\n" +
		"It may not read " + o.File + ", or it may get the same text from a copy, a link or git"
	o.Next = "remove any copy that the agent can read, or add cases that need the file; to test it without the file, " +
		"write that as a candidate with a gate"
	o.doubtSections()
	return true, nil
}

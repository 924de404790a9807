package plan

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A command finds skills by looking in folders, so it could find one that only another arm lists.
// The run would then compare a skill with itself.

// skillsHiddenFrom lists the folders of the other arms' skills, with links followed.
// It spares one that the arm lists too, or in which it names a file.
func skillsHiddenFrom(a specs.Arm, arms []specs.Arm) (folders []string) {
	named := pathsNamedBy(a)
	for _, other := range arms {
		for _, listed := range other.Skills {
			folder := linkedTo(listed.Path)
			if !slices.ContainsFunc(named, func(path string) bool { return isInside(folder, path) }) {
				folders = text.AppendNew(folders, folder)
			}
		}
	}
	return folders
}

// hiddenAmongFiles are those of [skillsHiddenFrom] that the arm would see, were it alone in the spec.
func hiddenAmongFiles(a specs.Arm, spec *specs.Spec) []string {
	isConfined := func(c specs.Checker) bool { return c.Sandbox != nil || scenesConfine(spec) }
	if !armHasSandbox(a) && !slices.ContainsFunc(checkersOf(a), isConfined) {
		return nil
	}
	named := pathsNamedBy(a)
	folders := slices.DeleteFunc(skillsHiddenFrom(a, spec.Arms), func(folder string) bool {
		return !slices.ContainsFunc(named, func(path string) bool { return isInside(path, folder) })
	})
	slices.Sort(folders)
	return folders
}

// pathsNamedBy lists what an arm gives its programs, with links followed.
func pathsNamedBy(a specs.Arm) []string {
	paths := pathsShownTo(a.Dir, a.Command, a.Files, a.Sandbox)
	for _, server := range a.MCP {
		paths = append(paths, pathsShownTo(server.Dir, server.Command, server.Files, server.Sandbox)...)
	}
	for _, c := range checkersOf(a) {
		paths = append(paths, pathsShownTo(c.Dir, c.Check, c.Files, c.Sandbox)...)
	}
	for _, file := range a.Overlay {
		paths = append(paths, file.Path)
	}
	for _, folder := range a.Skills {
		paths = append(paths, folder.Path)
	}
	return each(paths, linkedTo)
}

func pathsShownTo(dir string, argv, files []string, box *specs.Sandbox) []string {
	paths := slices.Concat(proc.FilesAmong(dir, argv), files)
	if box != nil {
		paths = append(paths, box.Read...)
	}
	return paths
}

// A lackedSkill is one that an arm lists, while another lists none of that name.
type lackedSkill struct {
	specs.File
	name    string
	by, has specs.Arm
}

func lackedSkills(arms []specs.Arm) (lacked []lackedSkill) {
	for _, a := range arms {
		for _, other := range arms {
			for _, folder := range other.Skills {
				name := filepath.Base(folder.Path)
				hasName := func(own specs.File) bool { return filepath.Base(own.Path) == name }
				if !slices.ContainsFunc(a.Skills, hasName) {
					lacked = append(lacked, lackedSkill{File: folder, name: name, by: a, has: other})
				}
			}
		}
	}
	return lacked
}

// keepSkillsOutOfWorkdirs refuses a skill that a workdir would give to an arm which is meant to go without.
func keepSkillsOutOfWorkdirs(spec *specs.Spec) error {
	for _, lacked := range lackedSkills(spec.Arms) {
		if len(lacked.by.Command) == 0 {
			continue
		}
		for _, s := range spec.Scenes {
			if LiesIn(s.Workdir.Path, lacked.Path) {
				const shared = "is in the workdir of the scene %s, so the arm %s would get this skill too"
				return fault.At(lacked.Place, shared, s.Name, lacked.by.Name).
					Hint("move the folder out of the workdir, or list it in the skills of %s too", lacked.by.Name)
			}
		}
	}
	return nil
}

// strayingSkills warns where a command may have a skill that it does not list, or an arm lacks one that its files hold.
func strayingSkills(spec *specs.Spec) (slips []string) {
	for _, lacked := range lackedSkills(spec.Arms) {
		a := lacked.by
		isCommand := len(a.Command) > 0
		say := func(format string, args ...any) {
			slips = text.AppendNew(slips, "arm "+a.Name+": "+fmt.Sprintf(format, args...))
		}
		inWorkdir := path.Join(lacked.has.SkillsDir, lacked.name)
		hasOwn := func(s specs.Scene) bool {
			return s.Workdir.Path != "" && disk.Exists(filepath.Join(s.Workdir.Path, inWorkdir, skill.MainFile))
		}
		switch {
		case isCommand && slices.ContainsFunc(spec.Scenes, hasOwn):
			say("it does not list the skill %s, but the workdir contains %s. Loads of that copy are not counted",
				lacked.name, inWorkdir)
		case isCommand && a.Sandbox == nil && isPersonalSkill(lacked.Path):
			say("it has no sandbox, so it may find the skill %s in your home folder; add sandbox: true", lacked.name)
		case slices.Contains(hiddenAmongFiles(a, spec), linkedTo(lacked.Path)):
			say("its files include %s, a skill of %s, so its sandbox hides that folder; to give the arm that skill, "+
				"list it in skills",
				text.Path(lacked.Path), lacked.has.Name)
		}
	}
	return slips
}

// isPersonalSkill reports whether a folder is one such as ~/.agents/skills/pdf, where agents look by themselves.
func isPersonalSkill(folder string) bool {
	home, err := os.UserHomeDir()
	if err != nil || !isInside(home, folder) {
		return false
	}
	above := path.Dir(disk.Rel(home, folder))
	return strings.HasPrefix(above, ".") && path.Base(above) == "skills"
}

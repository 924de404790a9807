package plan

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/specs"
)

// LeftInWorkdir finds a scene whose workdir gives a command this file or folder as it is, with links followed.
// No version that the arm has elsewhere then takes its place, so a run cannot show what a change to it would do.
// name is the file's as seen from inside the workdir. Both are empty if there is no such scene.
func LeftInWorkdir(spec *specs.Spec, a specs.Arm, file string) (scene, name string) {
	if len(a.Command) == 0 {
		return "", ""
	}
	file = linkedTo(file)
	for _, s := range spec.Scenes {
		if !LiesIn(s.Workdir.Path, file) {
			continue
		}
		dir := linkedTo(s.Workdir.Path)
		if name := filepath.ToSlash(disk.Rel(dir, file)); !isLaidOver(a, dir, name) {
			return s.Name, name
		}
	}
	return "", ""
}

// LiesIn reports whether a file or folder is in dir, with the links in both followed.
// Nothing lies in "", which is the workdir of a scene that has none.
func LiesIn(dir, file string) bool { return dir != "" && isInside(linkedTo(dir), linkedTo(file)) }

// isLaidOver reports whether the arm's overlay or one of its skills takes the place of a name in the workdir dir.
func isLaidOver(a specs.Arm, dir, name string) bool {
	_, inOverlay := a.Overlay[name]
	return inOverlay || slices.ContainsFunc(a.Skills, func(folder specs.File) bool {
		skillsDir := workdir.FollowInside(dir, a.SkillsDir)
		return path.Join(skillsDir, filepath.Base(folder.Path)) == name
	})
}

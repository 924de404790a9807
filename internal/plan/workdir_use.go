package plan

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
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
		workdir := linkedTo(s.Workdir.Path)
		if s.Workdir.Path == "" || !isInside(workdir, file) {
			continue
		}
		if name := filepath.ToSlash(disk.Rel(workdir, file)); !isLaidOver(a, name) {
			return s.Name, name
		}
	}
	return "", ""
}

// isLaidOver reports whether the arm's overlay or one of its skills takes the place of a name in a workdir.
func isLaidOver(a specs.Arm, name string) bool {
	_, inOverlay := a.Overlay[name]
	return inOverlay || slices.ContainsFunc(a.Skills, func(folder specs.File) bool {
		return path.Join(a.SkillsDir, filepath.Base(folder.Path)) == name
	})
}

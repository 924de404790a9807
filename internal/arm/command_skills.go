package arm

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/specs"
)

// skillFolders are a command's skills, as it finds them in its skills_dir. The zero value has none.
type skillFolders struct {
	dir string
	// files has all those of each skill, by its name.
	files map[string][]workdir.File
}

func loadSkillFolders(spec specs.Arm, skills []*skill.Skill) (skillFolders, error) {
	if len(skills) == 0 {
		return skillFolders{}, nil
	}
	f := skillFolders{dir: spec.SkillsDir, files: map[string][]workdir.File{}}
	if inHome(f.dir) && spec.Sandbox == nil {
		return f, needsOwnHome(spec.Place + ".skills_dir")
	}
	for _, s := range skills {
		if err := vetOverlayBeside(spec, path.Join(f.dir, s.Name)); err != nil {
			return f, err
		}
		for _, file := range s.All() {
			f.files[s.Name] = append(f.files[s.Name], workdir.File(file))
		}
	}
	return f, nil
}

// vetOverlayBeside refuses an overlay that would take the place of a skill's folder, or of a part of it.
func vetOverlayBeside(spec specs.Arm, folder string) error {
	for _, name := range slices.Sorted(maps.Keys(spec.Overlay)) {
		if strings.HasPrefix(name+"/", folder+"/") || strings.HasPrefix(folder, name+"/") {
			const inTheWay = "is in the way of %s, where one of the arm's skills goes"
			return fault.At(spec.Overlay[name].Place, inTheWay, folder).
				Hint("put the file in the skill's own folder, or give it another name")
		}
	}
	return nil
}

// identity is what shapes a program and is not in the skills' own hashes: where they lie, and which files it can run.
func (f skillFolders) identity() []string {
	if f.files == nil {
		return nil
	}
	identity := []string{"skills_dir", f.dir}
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		for _, file := range f.files[name] {
			if file.Executable {
				identity = append(identity, path.Join(name, file.Name))
			}
		}
	}
	return identity
}

// lay gives one run of a program its own copies. dir is the cell's workdir, or empty. lift is nil without skills.
// Copies that do not go in a workdir are for the sandbox to show, and are listed by the names that they take there.
func (f skillFolders) lay(dir string) (forSandbox map[string]string, lift func(), err error) {
	switch {
	case f.files == nil:
		return nil, nil, nil
	case dir == "" || inHome(f.dir):
		return f.layApart()
	}
	takeOff, err := workdir.LayFolders(dir, f.dir, f.files)
	if err != nil {
		return nil, nil, cannotLaySkills(err)
	}
	// Only the arm can make this fail. What stays then counts as its own change, as with an overlay.
	return nil, func() { _ = takeOff() }, nil
}

func (f skillFolders) layApart() (forSandbox map[string]string, lift func(), err error) {
	scratch := &workdir.Scratch{}
	dir, err := scratch.Folder()
	if err == nil {
		_, err = workdir.LayFolders(dir, ".", f.files)
	}
	if err != nil {
		scratch.Remove()
		return nil, nil, cannotLaySkills(err)
	}
	forSandbox = map[string]string{}
	for name := range f.files {
		forSandbox[path.Join(f.dir, name)] = filepath.Join(dir, name)
	}
	return forSandbox, scratch.Remove, nil
}

func cannotLaySkills(err error) error {
	cause := "the skills could not be put in skills_dir: " + err.Error()
	return &chat.Loss{Cause: cause, Way: "free some space in " + os.TempDir(), Fatal: true, Free: true}
}

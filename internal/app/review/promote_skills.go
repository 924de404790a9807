package review

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// planSkills gives the incumbent the candidate's skills. One that the candidate lacks only leaves the list.
func (p *promoting) planSkills() error {
	// The incumbent's own come first, in the order of its spec.
	p.result.Skills = slices.DeleteFunc(slices.Clone(p.old.Spec.Skills), func(folder specs.File) bool {
		return skill.Find(p.next.Skills, filepath.Base(folder.Path)) == nil
	})
	for _, next := range p.next.Skills {
		var err error
		switch old := skill.Find(p.old.Skills, next.Name); {
		case old == nil:
			err = p.addSkill(next)
		case old.Hash != next.Hash:
			err = p.replaceSkill(old, next)
		}
		if err != nil {
			return err
		}
	}
	if slices.Equal(p.result.Skills, p.old.Spec.Skills) {
		return nil
	}
	var folders []string
	for _, folder := range p.result.Skills {
		folders = append(folders, strconv.Quote(p.fromSpec(folder.Path)))
	}
	p.edits += fmt.Sprintf("skills: [%s]\n", strings.Join(folders, ", "))
	return nil
}

// addSkill copies a skill that the incumbent lacks into place, unless it is there.
func (p *promoting) addSkill(s *skill.Skill) error {
	dir := p.placeFor(s)
	p.result.Skills = append(p.result.Skills, specs.File{Path: dir})
	if there, err := skill.Load(dir); err == nil && there.Hash == s.Hash {
		return nil
	}
	if _, err := os.Lstat(dir); err == nil && !isEmptyFolder(dir) {
		return fault.At(text.Path(dir), "is there already, and is not the skill that was measured").
			Hint("move it away, and decide again; nothing was promoted")
	}
	for _, f := range s.All() {
		p.writeSkillFile(dir, f)
	}
	p.record("skills."+s.Name, dir, "")
	return nil
}

// placeFor is beside the incumbent's skills, or else in the folder skills beside the spec.
func (p *promoting) placeFor(s *skill.Skill) string {
	own := p.old.Spec.Skills
	if len(own) == 0 {
		return filepath.Join(filepath.Dir(p.plan.Spec.Path), "skills", s.Name)
	}
	isBeside := func(folder specs.File) bool { return filepath.Dir(folder.Path) == filepath.Dir(s.Dir) }
	if slices.ContainsFunc(own, isBeside) {
		return s.Dir
	}
	return filepath.Join(filepath.Dir(own[0].Path), s.Name)
}

// replaceSkill changes a skill file by file, so what its hash leaves out, such as .git, stays in its folder.
func (p *promoting) replaceSkill(old, next *skill.Skill) error {
	dir, err := filepath.EvalSymlinks(old.Dir)
	if err != nil {
		return err
	}
	kept := p.keptName(dir, old.Hash)
	oldFiles, nextFiles := old.All(), next.All()
	for _, f := range oldFiles {
		if err := p.files.copy(filepath.Join(dir, f.Name), filepath.Join(kept, notLoadable(f.Name))); err != nil {
			return err
		}
	}
	for _, f := range oldFiles {
		if !slices.ContainsFunc(nextFiles, func(other skill.File) bool { return other.Name == f.Name }) {
			p.files.remove(filepath.Join(dir, f.Name))
		}
	}
	for _, f := range nextFiles {
		same := func(other skill.File) bool {
			return other.Name == f.Name && other.Executable == f.Executable && bytes.Equal(other.Data, f.Data)
		}
		if !slices.ContainsFunc(oldFiles, same) {
			p.writeSkillFile(dir, f)
		}
	}
	p.record("skills."+next.Name, dir, kept)
	return nil
}

func (p *promoting) writeSkillFile(dir string, f skill.File) {
	to := filepath.Join(dir, f.Name)
	p.files.write(to, f.Data, modeFor(to, f.Executable))
}

// notLoadable renames each SKILL.md of a kept skill, since agents find skills by that name.
// It renames a SKILL.md.old too, so that no two files get one name.
func notLoadable(name string) string {
	if strings.HasPrefix(path.Base(name), skill.MainFile) {
		return name + ".old"
	}
	return name
}

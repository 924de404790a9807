package improve

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A fileText is a field of the surface whose value lies in a file, and not in the spec.
type fileText interface {
	// role tells the proposer what the text is for.
	role() string
	// source is the file in which an arm has the text, or "" if it has none.
	source(a specs.Arm) string
	// read gives the text from that file. It fails if the text could not be revised.
	read(a specs.Arm) (string, error)
	// revise points an arm at a file under dir that has the new words.
	revise(a *specs.Arm, dir, words string) error
}

// textNamed returns nil for a field that lies in the spec.
func textNamed(name string) fileText {
	if name == "system" {
		return systemText{}
	}
	if file, found := strings.CutPrefix(name, "overlay."); found {
		return overlayText{file}
	}
	if rest, found := strings.CutPrefix(name, "skills."); found {
		skillName, part, _ := strings.Cut(rest, ".")
		return skillText{skillName, part}
	}
	return nil
}

// InFile reports whether a field of a surface is a text that lies in a file.
func InFile(name string) bool { return textNamed(name) != nil }

type systemText struct{}

func (systemText) role() string              { return "the agent's whole system prompt" }
func (systemText) source(a specs.Arm) string { return a.System.Path }

func (t systemText) read(a specs.Arm) (string, error) { return text.Read(t.source(a), limit.Text) }

func (systemText) revise(a *specs.Arm, dir, words string) error {
	a.System.Path = filepath.Join(dir, "system.md")
	return writeOnce(a.System.Path, words)
}

// An overlayText is the file that an overlay has under a name.
type overlayText struct{ name string }

func (t overlayText) role() string {
	return fmt.Sprintf("the whole text of the file %s, which the agent is given", t.name)
}

func (t overlayText) source(a specs.Arm) string        { return a.Overlay[t.name].Path }
func (t overlayText) read(a specs.Arm) (string, error) { return text.Read(t.source(a), limit.Text) }

func (t overlayText) revise(a *specs.Arm, dir, words string) error {
	was, err := os.Stat(t.source(*a))
	if err != nil {
		return err
	}
	// An overlay may hold any bytes, so loading the arm would not refuse these.
	if _, err := text.Decode([]byte(words)); err != nil {
		return fault.Within(t.name, err)
	}
	file := a.Overlay[t.name]
	file.Path = filepath.Join(dir, "overlay", t.name)
	if name, inHome := strings.CutPrefix(t.name, "~/"); inHome {
		file.Path = filepath.Join(dir, "home", name)
	}
	a.Overlay = maps.Clone(a.Overlay)
	a.Overlay[t.name] = file
	if err := writeOnce(file.Path, words); err != nil {
		return err
	}
	if was.Mode()&0o111 == 0 {
		return nil
	}
	return os.Chmod(file.Path, 0o755)
}

// The parts of a skill that a search may change.
const (
	description = "description"
	body        = "body"
)

// A skillText is the description or the body of a skill.
type skillText struct{ skill, part string }

func (t skillText) role() string {
	if t.part == description {
		return fmt.Sprintf("all that the agent knows of the skill %s when it decides whether to load it; "+
			"at most 1024 characters", t.skill)
	}
	return fmt.Sprintf("the instructions of the skill %s, which the agent reads only if it loads the skill; "+
		"Markdown, with no front matter", t.skill)
}

// index finds the skill among an arm's. A skill's folder has its name.
func (t skillText) index(a specs.Arm) int {
	return slices.IndexFunc(a.Skills, func(folder specs.File) bool { return filepath.Base(folder.Path) == t.skill })
}

func (t skillText) source(a specs.Arm) string {
	if i := t.index(a); i >= 0 {
		return filepath.Join(a.Skills[i].Path, skill.MainFile)
	}
	return ""
}

func (t skillText) read(a specs.Arm) (string, error) {
	s, err := skill.Load(filepath.Dir(t.source(a)))
	if err != nil {
		return "", err
	}
	if t.part == body {
		return s.Body, nil
	}
	if _, err := s.WithDescription(s.Description); err != nil {
		return "", fault.Within(text.Path(s.Dir), err)
	}
	return s.Description, nil
}

func (t skillText) revise(a *specs.Arm, dir, words string) error {
	i := t.index(*a)
	was, err := skill.Load(a.Skills[i].Path)
	if err != nil {
		return err
	}
	document, err := t.put(was.Document, words)
	if err != nil {
		return err
	}
	revised := was.With(document)
	// The rest of the skill comes from the incumbent as it now is, so the folder goes by the hash of the whole.
	folder := filepath.Join(dir, "skills", revised.Hash[:12], revised.Name)
	a.Skills = slices.Clone(a.Skills)
	a.Skills[i].Path = folder
	if there, err := skill.Load(folder); err == nil && there.Hash == revised.Hash {
		return nil
	}
	disk.Remove(folder)
	return revised.Write(folder)
}

// put returns the document with new words in this part.
func (t skillText) put(d skill.Document, words string) (skill.Document, error) {
	words, err := text.Decode([]byte(words))
	switch {
	case err != nil:
		return d, fault.Within(t.part, err)
	case t.part == body:
		// A proposer may answer with a whole SKILL.md, whose front matter would then stand twice.
		if whole, err := skill.Parse(skill.MainFile, words); err == nil {
			words = whole.Body
		}
		return d.WithBody(words), nil
	case strings.TrimSpace(words) == d.Description:
		// To write it anew could change its quotes, and the same description would pass for a new arm.
		return d, nil
	}
	return d.WithDescription(words)
}

// writeOnce leaves alone a file that is there. If that was edited, the revision has another hash and is refused.
func writeOnce(path, words string) error {
	if disk.Exists(path) {
		return nil
	}
	return disk.Write(path, []byte(words))
}

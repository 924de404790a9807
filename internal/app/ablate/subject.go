package ablate

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// mostSections keeps a file that is no guide, such as a changelog, from becoming thousands of arms.
const mostSections = 200

// A subject is the incumbent's file that is to be shortened.
type subject struct {
	outline
	// path is the file's, or the skill's folder.
	path  string
	skill *skill.Skill // nil for a system text or an overlay
}

// findSubject takes a skill by its folder or by its SKILL.md.
func findSubject(incumbent *arm.Arm, file string) (*subject, error) {
	if !disk.Exists(file) {
		return nil, text.Absent(file)
	}
	s := &subject{}
	for _, loaded := range incumbent.Skills {
		if isSameFile(file, loaded.Dir) || isSameFile(file, filepath.Join(loaded.Dir, skill.MainFile)) {
			s.path, s.skill = loaded.Dir, loaded
			return s, s.read(loaded.Text())
		}
	}
	texts := textsOf(incumbent.Spec)
	i := slices.IndexFunc(texts, func(path string) bool { return isSameFile(file, path) })
	if i < 0 {
		return nil, notTheIncumbents(incumbent.Spec, file)
	}
	s.path = texts[i]
	content, err := text.Read(s.path, limit.Text)
	if err != nil {
		return nil, err
	}
	return s, s.read(content)
}

func (s *subject) read(content string) error {
	s.outline = outlineOf(content)
	switch count := len(s.sections()); {
	case count < 2:
		return fault.At(text.Path(s.path), "has %s, so there is nothing to choose among", text.Count(count, "section")).
			Hint("put a Markdown heading, such as ## Style, above each part that could go")
	case count > mostSections:
		return fault.At(text.Path(s.path), "has %d sections, and the limit is %d", count, mostSections).
			Hint("join some by taking out their headings")
	}
	return nil
}

// textsOf lists an arm's system text and its overlay's files.
func textsOf(a specs.Arm) (paths []string) {
	if a.System.Path != "" {
		paths = append(paths, a.System.Path)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Overlay)) {
		paths = append(paths, a.Overlay[name].Path)
	}
	return paths
}

func notTheIncumbents(a specs.Arm, file string) error {
	var named []string
	for _, path := range textsOf(a) {
		named = append(named, text.Path(path))
	}
	for _, folder := range a.Skills {
		named = append(named, text.Path(folder.Path))
	}
	mistake := fault.At(text.Path(file), "is not the incumbent's system text, in its overlay, or one of its skills")
	switch {
	case a.Piece != nil && isSameFile(file, a.Piece.File.Path):
		return mistake.Hint("a piece is never edited; copy its words to a file, and name that in system")
	case named == nil:
		return mistake.Hint("name it in the incumbent's system, overlay or skills")
	}
	return mistake.Hint("give one of these: %s", text.List(named, 10))
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// stem is the name from which those of the written files are made. They are not hidden, even if the subject is.
func (s *subject) stem() string {
	return strings.TrimSuffix(s.visibleName(), filepath.Ext(s.visibleName()))
}

func (s *subject) visibleName() string { return strings.TrimPrefix(filepath.Base(s.path), ".") }

// pathFor is where a version of this name goes in a folder. A skill's own folder must keep the skill's name.
func (s *subject) pathFor(dir, name string) string {
	if s.skill != nil {
		return filepath.Join(dir, name, s.skill.Name)
	}
	return filepath.Join(dir, name+filepath.Ext(s.visibleName()))
}

func (s *subject) skillWith(content string) *skill.Skill {
	return s.skill.With(s.skill.WithBody(strings.TrimPrefix(content, s.front)))
}

// write puts a version of the subject at path.
func (s *subject) write(path, content string) error {
	if s.skill != nil {
		return s.skillWith(content).Write(path)
	}
	return disk.Write(path, []byte(content))
}

// isAt reports whether that version is what lies at path.
func (s *subject) isAt(path, content string) bool {
	if s.skill != nil {
		there, err := skill.Load(path)
		return err == nil && there.Hash == s.skillWith(content).Hash
	}
	return holds(path, content)
}

func holds(path, content string) bool {
	there, err := text.Read(path, limit.Text)
	return err == nil && there == content
}

// replacedIn returns the arm with the version at path wherever it had the subject.
func (s *subject) replacedIn(a specs.Arm, path string) specs.Arm {
	replace := func(f specs.File) specs.File {
		if isSameFile(f.Path, s.path) {
			f.Path = path
		}
		return f
	}
	a.System = replace(a.System)
	a.Overlay = maps.Clone(a.Overlay)
	for name, f := range a.Overlay {
		a.Overlay[name] = replace(f)
	}
	a.Skills = slices.Clone(a.Skills)
	for i, f := range a.Skills {
		a.Skills[i] = replace(f)
	}
	return a
}

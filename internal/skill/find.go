package skill

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/text"
)

// Names are those of some skills, in order.
func Names(skills []*Skill) (names []string) {
	for _, s := range skills {
		names = append(names, s.Name)
	}
	return names
}

// Find returns the skill of a name, or nil.
func Find(skills []*Skill, name string) *Skill {
	if i := slices.IndexFunc(skills, func(s *Skill) bool { return s.Name == name }); i >= 0 {
		return skills[i]
	}
	return nil
}

// FileNames are those of all its files but SKILL.md.
func (s *Skill) FileNames() (names []string) {
	for _, f := range s.Files {
		names = append(names, f.Name)
	}
	return names
}

// File returns the one of its other files that has this name.
func (s *Skill) File(name string) (file File, found bool) {
	if i := slices.IndexFunc(s.Files, func(f File) bool { return f.Name == name }); i >= 0 {
		return s.Files[i], true
	}
	return File{}, false
}

// Text is the file as [text.Read] would give it, if it is text.
func (f File) Text() (content string, isText bool) {
	content, err := text.Decode(f.Data)
	if err != nil {
		return "", false
	}
	// Decode finds some reading for almost any bytes that are not UTF-8, so those must also look like text.
	return content, utf8.Valid(f.Data) || !strings.ContainsFunc(content, isControl)
}

func isControl(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r\f", r) }

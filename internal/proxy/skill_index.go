package proxy

import (
	"path"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/workdir"
)

// A skillIndex knows an arm's skills by their text, since every agent has its own way to load one.
type skillIndex struct {
	skills []indexedSkill
	// sought has the pieces of all the bodies and files.
	sought map[piece]bool
}

type indexedSkill struct {
	name string
	// description has the letters of its start, since agents shorten a long one.
	description []byte
	body        []piece
	// telling are the pieces of the body that no other body has, nor a listing, nor the arm's system text.
	telling []piece
	// shortBody has the letters of a body that is too short for a piece.
	shortBody []byte
	files     []indexedFile
}

type indexedFile struct {
	name   string
	pieces []piece
	// hasNamesake is set when another file of the arm's skills has the same last name.
	hasNamesake bool
}

// newSkillIndex gives nil for an arm without skills.
func newSkillIndex(skills []*skill.Skill, system string) *skillIndex {
	if len(skills) == 0 {
		return nil
	}
	lastNames := map[string]int{}
	for _, s := range skills {
		for _, f := range s.Files {
			lastNames[path.Base(f.Name)]++
		}
	}
	x := &skillIndex{sought: map[piece]bool{}}
	elsewhere := system
	for _, s := range skills {
		x.add(s, lastNames)
		elsewhere += "\n" + s.Name + "\n" + s.Description
	}
	x.forget(elsewhere, "")
	for _, s := range skills {
		x.forget(s.Body, s.Name)
	}
	return x
}

func (x *skillIndex) add(s *skill.Skill, lastNames map[string]int) {
	description := lettersOf(s.Description)
	indexed := indexedSkill{
		name:        s.Name,
		description: description[:min(len(description), 2*pieceSize)],
		body:        x.seek(s.Body),
	}
	indexed.telling = slices.Clone(indexed.body)
	if indexed.body == nil {
		indexed.shortBody = lettersOf(placeholder.Split(s.Body, 2)[0])
	}
	for _, f := range s.Files {
		if workdir.IsText(f.Data) {
			hasNamesake := lastNames[path.Base(f.Name)] > 1
			indexed.files = append(indexed.files, indexedFile{f.Name, x.seek(string(f.Data)), hasNamesake})
		}
	}
	x.skills = append(x.skills, indexed)
}

func (x *skillIndex) seek(text string) []piece {
	pieces := piecesOf(text)
	for _, one := range pieces {
		x.sought[one] = true
	}
	return pieces
}

// forget makes a text's pieces tell of no skill but the one whose body it is.
func (x *skillIndex) forget(text, owner string) {
	held := newPassage(text, x.sought).pieces
	for i := range x.skills {
		if s := &x.skills[i]; s.name != owner {
			s.telling = slices.DeleteFunc(s.telling, func(one piece) bool { return held[one] })
		}
	}
}

// filesIn names the skill's files that a passage brings, with "" for its body.
// asked is the arguments of the call that the passage answers, if any. question is the case's own text.
func (s indexedSkill) filesIn(p passage, asked string, question passage) (names []string) {
	named := s.isArgumentOf(asked) || strings.Contains(asked, s.name+"/")
	if s.bodyIsIn(p, named, question) {
		names = append(names, "")
	}
	// A workdir may well have the same text, as in a licence, so a file must also have been asked for.
	for _, f := range s.files {
		wasAsked := named || !f.hasNamesake && strings.Contains(asked, path.Base(f.name))
		if wasAsked && p.holdsEnoughOf(f.pieces) {
			names = append(names, f.name)
		}
	}
	return names
}

// isArgumentOf reports whether a call has the skill's name as a whole value.
func (s indexedSkill) isArgumentOf(arguments string) bool {
	return strings.Contains(arguments, `"`+s.name+`"`)
}

func (s indexedSkill) bodyIsIn(p passage, named bool, question passage) bool {
	if s.body == nil {
		return named && len(s.shortBody) > 0 && p.holdsAll(s.shortBody)
	}
	if !p.holdsEnoughOf(s.body) {
		return false
	}
	telling := slices.DeleteFunc(slices.Clone(s.telling), func(one piece) bool { return question.pieces[one] })
	return named || p.holdsEnoughOf(telling)
}

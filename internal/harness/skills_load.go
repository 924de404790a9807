package harness

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
)

// mostNames is how many files or skills one result lists.
const mostNames = 100

// loadFrom answers a call to load_skill. load is nil if the call was bad, and the result then says how to mend it.
// It reads only what is in memory, so no path can lead out of a skill.
func loadFrom(skills []*skill.Skill, arguments string) (load *chat.Load, result string) {
	var asked struct{ Name, File string }
	if json.Unmarshal([]byte(arguments), &asked) != nil || asked.Name == "" {
		return nil, fmt.Sprintf(`Invalid arguments. Write {"name": "%s"}, and add "file": "PATH" for one of its files.`,
			skills[0].Name)
	}
	s := skill.Find(skills, asked.Name)
	if s == nil {
		return nil, fmt.Sprintf("There is no skill named %s. The skills are: %s.",
			text.Excerpt(asked.Name), text.List(skill.Names(skills), mostNames))
	}
	name := path.Clean(asked.File)
	if name == "." || name == skill.MainFile {
		return &chat.Load{Skill: s.Name}, bodyOf(s)
	}
	return loadFile(s, name)
}

func bodyOf(s *skill.Skill) string {
	body := strings.Trim(s.Body, "\n")
	if strings.TrimSpace(body) == "" {
		body = "[This skill has no instructions beyond its description.]"
	}
	if len(s.Files) == 0 {
		return body
	}
	return body + "\n\n[To load one of this skill's files, give its path as file: " + filesOf(s) + "]"
}

func filesOf(s *skill.Skill) string { return text.List(s.FileNames(), mostNames) }

func loadFile(s *skill.Skill, name string) (load *chat.Load, result string) {
	file, found := s.File(name)
	switch {
	case !found && len(s.Files) == 0:
		return nil, fmt.Sprintf("The skill %s has no files. Leave file out, to get its instructions.", s.Name)
	case !found:
		const absent = "The skill %s has no file %s. Its files are: %s."
		return nil, fmt.Sprintf(absent, s.Name, text.Excerpt(name), filesOf(s))
	case len(file.Data) > limit.SkillLoad:
		const tooLarge = "The file %s is larger than %s, so it cannot be loaded. Go on without it."
		return nil, fmt.Sprintf(tooLarge, name, limit.Size(limit.SkillLoad))
	}
	content, isText := file.Text()
	if !isText {
		return nil, fmt.Sprintf("The file %s is not text, so it cannot be loaded. Go on without it.", name)
	}
	if strings.TrimSpace(content) == "" {
		content = "[The file " + name + " is empty.]"
	}
	return &chat.Load{Skill: s.Name, File: name}, content
}

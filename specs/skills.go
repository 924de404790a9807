package specs

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
)

// readSkills reads an arm's skills, and where a command gets them.
func readSkills(n node, a *Arm) {
	for _, item := range n.get("skills").items() {
		a.Skills = append(a.Skills, item.file())
	}
	if len(a.Command) == 0 {
		return
	}
	// An arm with no skills may name the folder too, so that arms can share all their other fields.
	folder := n.get("skills_dir")
	a.SkillsDir = path.Clean(cmp.Or(folder.text(), ".agents/skills"))
	if !filepath.IsLocal(strings.TrimPrefix(a.SkillsDir, "~/")) || a.SkillsDir == "~" {
		folder.mistake("is not a folder inside the cell's folder").
			hint(`write it as ".claude/skills", or as "~/.agents/skills" for the sandbox's home folder`)
	}
}

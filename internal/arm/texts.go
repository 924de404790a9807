package arm

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// textsRoom is how many bytes of one arm's files a journal keeps.
const textsRoom = 1 << 20

// Texts gives each arm's overlay and skills for a reader, but only the files that the arms do not all have alike.
// A file that an arm lacks is empty. One that must not or cannot be shown stands as a line with the start of its hash.
func Texts(arms []*Arm, keys provider.Keys) []map[string]string {
	files := make([]map[string][]byte, len(arms))
	for i, a := range arms {
		files[i] = filesOf(a)
	}
	differing := differingNames(files)
	texts := make([]map[string]string, len(arms))
	for i := range arms {
		texts[i] = map[string]string{}
		room := textsRoom
		for _, name := range differing {
			shown := ""
			if data, has := files[i][name]; has {
				shown = shownText(name, data, room, keys)
			}
			texts[i][name] = shown
			room -= len(shown)
		}
	}
	return texts
}

// filesOf has an arm's files by such names as overlay.AGENTS.md and skills.pdf/SKILL.md.
func filesOf(a *Arm) map[string][]byte {
	files := map[string][]byte{}
	for name, file := range a.Spec.Overlay {
		files["overlay."+name], _ = os.ReadFile(file.Path) // loading the arm has read it once
	}
	for _, s := range a.Skills {
		for _, f := range s.All() {
			files["skills."+s.Name+"/"+f.Name] = f.Data
		}
	}
	return files
}

// differingNames puts the files that are a skill's main one first, so that they are the last to lack room.
func differingNames(files []map[string][]byte) []string {
	differing := map[string]bool{}
	for _, own := range files {
		for name, data := range own {
			differs := func(others map[string][]byte) bool {
				other, has := others[name]
				return !has || !slices.Equal(data, other)
			}
			if !differing[name] && slices.ContainsFunc(files, differs) {
				differing[name] = true
			}
		}
	}
	var main, rest []string
	for _, name := range slices.Sorted(maps.Keys(differing)) {
		if path.Base(name) == skill.MainFile {
			main = append(main, name)
		} else {
			rest = append(rest, name)
		}
	}
	return append(main, rest...)
}

func shownText(name string, data []byte, room int, keys provider.Keys) string {
	withheld := func(why string) string {
		return "(" + shortHash(seal.Hash(string(data))) + ", not shown: " + why + ")\n"
	}
	if len(data) > room {
		return withheld("it is too large")
	}
	words, err := text.Decode(data)
	switch {
	case err != nil:
		return withheld("it is not text")
	case words == "":
		return withheld("it is empty")
	case keys.FromReply(words) != words || redact.Secret(words):
		return withheld("it seems to hold a secret")
	case strings.HasPrefix(name, "overlay.~/") && path.Ext(name) != ".md":
		return withheld("a file of the home folder may hold a login")
	}
	return words
}

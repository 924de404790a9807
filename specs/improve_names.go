package specs

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

// inFile matches the fields of a surface that are texts in files. A search checks that the incumbent has them.
var inFile = regexp.MustCompile(`^(system|overlay\..+|skills\.[^.]+\.(description|body))$`)

func settingNamed(name string) (s setting, known bool) {
	if inFile.MatchString(name) {
		return setting{shape: words}, true
	}
	s, known = settings[name]
	return s, known
}

// surfaceNames are all that a search from the first of these arms could name, in order.
func surfaceNames(arms []Arm) []string {
	names := append(slices.Collect(maps.Keys(settings)), "system")
	if len(arms) > 0 {
		for _, folder := range arms[0].Skills {
			skill := "skills." + filepath.Base(folder.Path)
			names = append(names, skill+".description", skill+".body")
		}
		for name := range arms[0].Overlay {
			names = append(names, "overlay."+name)
		}
	}
	slices.Sort(names)
	return names
}

// suggestSetting first looks for the names of which the user gave only a part.
func suggestSetting(name string, names []string) string {
	var whole []string
	for _, known := range names {
		if strings.Contains("."+known+".", "."+name+".") {
			whole = append(whole, fmt.Sprintf("%q", known))
		}
	}
	if len(whole) > 0 {
		return "did you mean " + strings.Join(whole, " or ") + "?"
	}
	if near := text.Closest(name, names); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "these may: " + strings.Join(names, ", ")
}

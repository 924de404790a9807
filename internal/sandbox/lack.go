package sandbox

import (
	"path/filepath"
	"regexp"
	"slices"
)

var (
	complaint = regexp.MustCompile(`(?im)^.*(?:no such file|permission denied|not found|ENOENT|EACCES|` +
		`can(?:no|')t (?:open|find|locate|load)|no module named|MODULE_NOT_FOUND).*$`)
	absolutePath = regexp.MustCompile(`/[^\s'"():,]+`)
	module       = regexp.MustCompile(`No module named '?(\w+)|Cannot find module '(\.[^']+)'`)
)

// MayLack reports whether a program's output complains of a file or a module that it could not open.
func MayLack(output string) bool { return complaint.MatchString(output) }

// Lacked returns a file that the output complains of, and that exists but is not shown. It gives "" if there is none.
func (b *Box) Lacked(output string) string {
	v, err := b.view()
	if err != nil {
		return ""
	}
	for _, line := range complaint.FindAllString(output, 100) {
		for _, path := range slices.Concat(absolutePath.FindAllString(line, 10), b.placesOfModule(line)) {
			if way := follow(path); way.exists && v.isPrivate(way.end) && !v.shows(way.end) {
				return path
			}
		}
	}
	return ""
}

// placesOfModule lists where a module that a line complains of would lie, if it were beside one of the scripts.
func (b *Box) placesOfModule(line string) (paths []string) {
	found := module.FindStringSubmatch(line)
	if found == nil {
		return nil
	}
	for _, script := range b.policy.Program.Named() {
		for _, ending := range []string{"", ".py", ".js"} {
			paths = append(paths, filepath.Join(filepath.Dir(script), found[1]+found[2]+ending))
		}
	}
	return paths
}

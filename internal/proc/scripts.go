package proc

import (
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
)

// ScriptIn gives the name of the program or script that argv runs, if that lies in dir. It is empty otherwise.
func ScriptIn(dir string, argv []string) (names []string) {
	name := argv[0]
	if filepath.Base(name) == name {
		if len(argv) < 2 || !script.MatchString(argv[1]) {
			return nil
		}
		name = argv[1]
	}
	if !filepath.IsLocal(name) || !disk.Exists(filepath.Join(dir, name)) {
		return nil
	}
	return []string{filepath.ToSlash(filepath.Clean(name))}
}

// FilesInLines returns the files that a program names inside its words, as in ["sh", "-c", "sh grade.sh | tail"].
// It parts the words at spaces and at a shell's signs, so it misses a name that is put together.
func FilesInLines(p *Program) []string {
	isSign := func(r rune) bool { return strings.ContainsRune(" \t\n'\"`;&|<>(),=", r) }
	words := []string{""} // FilesAmong takes the first for a program on the PATH
	for _, line := range p.Argv[1:] {
		words = append(words, strings.FieldsFunc(line, isSign)...)
	}
	return FilesAmong(p.Dir, words)
}

package plan

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/git"
)

// mappedPackage finds a package's path in the MAPPING of a finder that setuptools wrote.
var mappedPackage = regexp.MustCompile(`: '([^']+)'`)

// editables lists the folders of the copy that stand for today's editable installs of Python packages.
// Such an install leads to today's source, unless PYTHONPATH leads somewhere else first.
func (r revision) editables(env map[string]string, loans git.Loans) (folders []string) {
	venvs := []string{env["VIRTUAL_ENV"], env["CONDA_PREFIX"]}
	for _, name := range slices.Sorted(maps.Values(loans)) {
		venvs = append(venvs, filepath.Join(r.Root, name))
	}
	for _, venv := range venvs {
		for _, source := range editableIn(venv) {
			moved := r.movedEntry("PYTHONPATH", source)
			if moved != source && !slices.Contains(folders, moved) {
				folders = append(folders, moved)
			}
		}
	}
	return folders
}

// editableIn lists the folders from which a virtual environment imports packages that were installed with -e.
func editableIn(venv string) (folders []string) {
	for _, line := range linesIn(venv, "*.pth") {
		if filepath.IsAbs(line) {
			folders = append(folders, line)
		}
	}
	for _, line := range linesIn(venv, "__editable__*_finder.py") {
		if !strings.HasPrefix(line, "MAPPING") {
			continue
		}
		for _, match := range mappedPackage.FindAllStringSubmatch(line, -1) {
			folders = append(folders, filepath.Dir(match[1]))
		}
	}
	return folders
}

// linesIn reads the files of a virtual environment's site-packages that match a pattern.
// It gives nothing for any other folder.
func linesIn(venv, pattern string) (lines []string) {
	if venv == "" {
		return nil
	}
	files := os.DirFS(venv)
	for _, packages := range []string{"lib/python*/site-packages/", "Lib/site-packages/"} {
		names, _ := fs.Glob(files, packages+pattern) // the patterns are well formed
		for _, name := range names {
			content, _ := fs.ReadFile(files, name) // Python could not read it either
			for line := range strings.Lines(string(content)) {
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	}
	return lines
}

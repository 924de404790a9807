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

// packageFolders are where packages lie under a prefix.
var packageFolders = []string{
	"lib/python*/*-packages/",
	"Lib/site-packages/",
	"versions/*/lib/python*/site-packages/", // beside pyenv's shims
	"Python/*/lib/python/site-packages/",    // a user's own, on macOS
	"Python/Python*/site-packages/",         // and on Windows
}

// editables lists the folders of the copy that stand for today's editable installs of Python packages.
// Such an install leads to today's source, unless PYTHONPATH leads somewhere else first.
func (r revision) editables(environments []string, loans git.Loans) (folders []string) {
	for _, venv := range environments {
		for _, source := range editableIn(venv) {
			moved := r.movedEntry("PYTHONPATH", source, loans)
			if moved != source && !slices.Contains(folders, moved) {
				folders = append(folders, moved)
			}
		}
	}
	return folders
}

// environments lists the folders that may be the prefix of a Python which a program runs. Most are not.
func (r revision) environments(dir string, words []string, env map[string]string, loans git.Loans) []string {
	found := []string{env["VIRTUAL_ENV"], env["CONDA_PREFIX"], env["PYTHONUSERBASE"], env["UV_PROJECT_ENVIRONMENT"]}
	for _, name := range slices.Sorted(maps.Values(loans)) {
		found = append(found, filepath.Join(r.Root, name))
	}
	var programs []string
	for _, word := range words {
		if !filepath.IsAbs(word) {
			word = filepath.Join(dir, word)
		}
		programs = append(programs, word)
	}
	for _, folder := range filepath.SplitList(env["PATH"]) {
		// On Windows, Python lies in the prefix itself.
		found = append(found, folder, filepath.Dir(folder))
		programs = append(programs, filepath.Join(folder, words[0]))
	}
	for _, program := range programs {
		if target, err := filepath.EvalSymlinks(program); err == nil {
			found = append(found, filepath.Dir(filepath.Dir(program)), filepath.Dir(filepath.Dir(target)))
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		found = append(found, filepath.Join(home, ".local"), filepath.Join(home, "Library"))
	}
	return append(found, env["APPDATA"])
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
	for _, packages := range packageFolders {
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

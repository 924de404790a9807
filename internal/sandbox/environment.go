package sandbox

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
)

// A finder adds to a view what a program needs to start: its interpreter and its installed packages.
// It runs nothing, and never looks into a workdir, where an arm could have laid a false trail.
type finder struct {
	view    *view
	program *proc.Program
	seen    map[string]bool
}

func (f finder) environments() {
	f.onPath(f.program.Argv[0])
	// A script or a wrapper such as timeout may start these, and must get the same ones as outside.
	names := append(strings.Fields(strings.Join(f.program.Argv[1:], " ")), "python3", "python", "node")
	for _, name := range names {
		if filepath.Base(name) == name {
			f.onPath(name)
		}
	}
	f.beside(f.program.Dir)
	for _, path := range f.program.Named() {
		if !isFolder(path) {
			f.executable(path)
			path = filepath.Dir(follow(path).end)
		}
		f.beside(path)
	}
}

func (f finder) onPath(name string) {
	if path, err := f.program.Env.Find(f.program.Dir, name); err == nil {
		f.executable(disk.Abs(path))
	}
}

// executable shows a program, the installation at each step of the way to it, and its interpreter.
func (f finder) executable(path string) {
	way := follow(path)
	if f.seen[path] || !way.exists || isFolder(path) {
		return
	}
	f.seen[path] = true
	f.view.show(path)
	for _, l := range way.links {
		f.installation(l.path)
	}
	f.installation(way.end)

	words := interpreterOf(way.end)
	if len(words) > 0 && filepath.IsAbs(words[0]) {
		f.executable(words[0])
	}
	if len(words) > 0 && filepath.Base(words[0]) == "env" {
		for _, word := range words[1:] {
			f.onPath(word)
		}
	}
}

// interpreterOf returns the words of a script's #! line.
func interpreterOf(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256)) // Linux reads no more
	line, _, _ := strings.Cut(string(start), "\n")
	if words, isScript := strings.CutPrefix(line, "#!"); isScript {
		return strings.Fields(words)
	}
	return nil
}

// installation shows what was installed together with a file.
func (f finder) installation(path string) {
	folder := filepath.Dir(path)
	for above := range upward(folder) {
		if isEnvironment(above) {
			f.environment(above)
		}
	}
	prefix := filepath.Dir(folder)
	switch filepath.Base(folder) {
	case "shims":
		f.versionManager(prefix)
	case "bin":
		lib := filepath.Join(prefix, "lib")
		// A project's own bin and lib are its code, which the spec must list.
		if isFolder(lib) && !f.view.inWorkshop(prefix) || has(lib, "python[23]*") || has(lib, "node_modules") {
			f.prefix(prefix)
		}
	}
	if strings.HasPrefix(filepath.Base(path), "python") && !isEnvironment(prefix) {
		f.userPackages()
	}
}

// Installed reports whether a file is a package's or an interpreter, and so none of the workshop's own.
func Installed(path, workshop string) bool {
	for folder := range upward(path) {
		if holds(folder, workshop) {
			break
		}
		if isEnvironment(folder) {
			return true
		}
	}
	end := follow(path).end
	folder := filepath.Base(filepath.Dir(end))
	return (folder == "bin" || folder == "shims") && !holds(follow(workshop).end, end)
}

func isEnvironment(folder string) bool {
	return filepath.Base(folder) == "node_modules" ||
		disk.Exists(filepath.Join(folder, "pyvenv.cfg")) || disk.Exists(filepath.Join(folder, "conda-meta"))
}

// environment shows a folder of packages. A virtual one also needs the Python from which it was made.
func (f finder) environment(folder string) {
	if f.seen[folder] {
		return
	}
	f.seen[folder] = true
	if f.view.private[follow(folder).end] {
		f.prefix(folder) // as after python -m venv .
	} else {
		f.view.show(folder)
	}
	settings, _ := os.ReadFile(filepath.Join(folder, "pyvenv.cfg")) // only a virtual one has it
	for line := range strings.Lines(string(settings)) {
		name, value, _ := strings.Cut(line, "=")
		if base := strings.TrimSpace(value); strings.TrimSpace(name) == "home" && filepath.IsAbs(base) {
			f.view.keepLinks(follow(base))
			f.installation(filepath.Join(follow(base).end, "python3"))
			f.executable(filepath.Join(folder, "bin", "python"))
		}
	}
}

// prefix shows the parts of a folder such as ~/.nvm/versions/node/v22 that hold programs, and none that hold data.
func (f finder) prefix(folder string) {
	if slices.Contains(f.view.personal, folder) {
		return
	}
	for _, part := range []string{"bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"} {
		f.view.showUnasked(filepath.Join(folder, part))
	}
}

// versionManager shows the folder of pyenv or its like, whose shims choose a version as they run.
func (f finder) versionManager(root string) {
	if isFolder(filepath.Join(root, "versions")) {
		f.view.showUnasked(root)
	}
	for folder := range upward(f.program.Dir) {
		if choice := filepath.Join(folder, ".python-version"); disk.Exists(choice) {
			f.view.show(choice)
			return
		}
	}
}

// userPackages shows what pip install --user put in the home folder.
func (f finder) userPackages() {
	base := filepath.Join(os.Getenv("HOME"), ".local")
	if lib := filepath.Join(base, "lib"); filepath.IsAbs(lib) && has(lib, "python3*") {
		f.view.showUnasked(lib)
		f.view.env["PYTHONUSERBASE"] = base
	}
}

// beside shows the packages that a program in this folder would find.
func (f finder) beside(start string) {
	hasManifest := false
	for folder := range upward(start) {
		if f.view.isTodays(folder, start) {
			continue
		}
		if modules := filepath.Join(folder, "node_modules"); isFolder(modules) {
			f.environment(modules)
		}
		venv := filepath.Join(folder, ".venv")
		if isEnvironment(venv) && (folder == start || f.view.inWorkshop(folder)) {
			f.environment(venv)
		}
		// Node reads the nearest, to tell which kind of module a script is.
		if manifest := filepath.Join(folder, "package.json"); !hasManifest && disk.Exists(manifest) {
			f.view.show(manifest)
			hasManifest = true
		}
	}
}

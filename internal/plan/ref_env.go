package plan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/specs"
)

// withRefEnv leads the variables of an arm's programs into the copy. The arm must be from [revision.withPaths].
func (r revision) withRefEnv(a specs.Arm, loans git.Loans) specs.Arm {
	if hasCommand(a) {
		a.RefEnv = r.refEnv(a, slices.Concat(a.Command, a.Produce), a.Env, loans)
	}
	for _, m := range launchedBy(a) {
		m.RefEnv = r.refEnv(a, m.Launch, m.Env, loans)
	}
	for i, server := range a.MCP {
		if server.Command != nil {
			a.MCP[i].RefEnv = r.refEnv(a, server.Command, server.Env, loans)
		}
	}
	if lint := a.Harness.Lint; lint != nil {
		lint.RefEnv = r.refEnv(a, lint.Check, nil, loans)
	}
	if done := a.Harness.DoneCheck; done != nil {
		done.RefEnv = r.refEnv(a, done.Check, nil, loans)
	}
	return a
}

// refEnv returns new values for the variables, set or inherited, that name something in the workshop.
// With today's PYTHONPATH, for one, both arms would run today's code.
func (r revision) refEnv(a specs.Arm, words []string, set map[string]string, loans git.Loans) map[string]string {
	env := inherited()
	maps.Copy(env, set)
	changed := map[string]string{}
	if editables := r.editables(r.environments(a.Dir, words, env, loans), loans); editables != nil {
		env["PYTHONPATH"] = joinList(append(filepath.SplitList(env["PYTHONPATH"]), editables...))
		changed["PYTHONPATH"] = env["PYTHONPATH"]
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		paths := filepath.SplitList(env[name])
		moved := each(paths, func(path string) string { return r.movedEntry(name, path, loans) })
		if !slices.Equal(moved, paths) {
			changed[name] = joinList(moved)
		}
		for _, path := range moved {
			isTodays := isInside(r.Root, path) && !isInside(r.plan.Runs, path) && disk.Exists(path)
			if isTodays && isSearchPath(name) && !loans.Cover(disk.Rel(r.Root, path)) {
				r.warnPartial(a, "git does not track %s, which %s names, so a change to that file is not compared",
					disk.Rel(r.Root, path), name)
			}
		}
	}
	return changed
}

func joinList(paths []string) string { return strings.Join(paths, string(filepath.ListSeparator)) }

// isSearchPath reports whether a variable is named like those that say where code is found, such as PERL5LIB.
func isSearchPath(name string) bool {
	return strings.HasSuffix(name, "PATH") || strings.HasSuffix(name, "LIB")
}

// movedEntry moves one path of a variable, if the copy has it. Any other stays.
func (r revision) movedEntry(variable, path string, loans git.Loans) string {
	if !filepath.IsAbs(path) || isInside(r.plan.Runs, path) {
		return path
	}
	moved := r.moved(path)
	switch old := r.besideOldSpec(moved); {
	case !isInside(r.Dir, moved):
		return path
	case r.Holds(moved), loans.Cover(disk.Rel(r.Dir, moved)):
		return moved
	case old != "" && r.Holds(old):
		return old
	case isSearchPath(variable) && r.TracksToday(disk.Rel(r.Dir, moved)):
		// This code is newer than the revision, so the arm goes without.
		return moved
	}
	return path
}

// inherited is this process's environment, but for the variables that say where it runs and whose it is.
func inherited() map[string]string {
	surroundings := []string{"HOME", "USERPROFILE", "PWD", "OLDPWD", "TMPDIR", "TMP", "TEMP", "_"}
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if !slices.Contains(surroundings, name) && !strings.HasPrefix(name, "GIT_") {
			env[name] = value
		}
	}
	return env
}

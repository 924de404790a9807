package proc

import (
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
)

// Env is the variables that a program gets over those that it inherits.
type Env map[string]string

// entries spells them as NAME=value, in order.
func (env Env) entries() (entries []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}

// Find returns where a program lies, as seen from dir.
func (env Env) Find(dir, name string) (string, error) {
	found, err := env.lookPath(dir, name)
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		return "", CannotRun(name, unwrapPath(lookup.Err))
	}
	return found, err
}

// lookPath searches the program's own PATH, if it has one. [exec.LookPath] knows only this process's.
func (env Env) lookPath(dir, name string) (string, error) {
	if filepath.Base(name) != name {
		return exec.LookPath(from(dir, name))
	}
	folders, set := env["PATH"]
	if !set {
		return exec.LookPath(name)
	}
	for _, folder := range filepath.SplitList(folders) {
		if found, err := exec.LookPath(filepath.Join(from(dir, folder), name)); err == nil {
			return found, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// from returns where a path leads for a program that runs in dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

package plan

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/specs"
)

// withPaths returns a copy of an arm whose paths lead into the revision's copy. The arm itself stays as it is.
func (r revision) withPaths(a specs.Arm) specs.Arm {
	a.Dir = r.moved(a.Dir)
	a.System.Path = r.moved(a.System.Path)
	a.Examples.Path = r.moved(a.Examples.Path)
	a.Recorded.Path = r.moved(a.Recorded.Path)
	a.Model = r.movedModel(a.Model)
	a.Through = r.movedModel(a.Through)
	a.Files = each(a.Files, r.moved)
	a.Command = each(a.Command, r.movedWord)
	a.Produce = each(a.Produce, r.movedWord)
	a.Overlay = maps.Clone(a.Overlay)
	for name, file := range a.Overlay {
		a.Overlay[name] = specs.File{Path: r.moved(file.Path), Place: file.Place}
	}
	a.Skills = slices.Clone(a.Skills)
	for i := range a.Skills {
		a.Skills[i].Path = r.moved(a.Skills[i].Path)
	}
	a.Sandbox = movedSandbox(r, a.Sandbox)
	a.MCP = slices.Clone(a.MCP)
	for i := range a.MCP {
		server := &a.MCP[i]
		server.Dir = r.moved(server.Dir)
		server.Files = each(server.Files, r.moved)
		server.Command = each(server.Command, r.movedWord)
		server.Sandbox = movedSandbox(r, server.Sandbox)
	}
	if a.Piece != nil {
		piece := *a.Piece
		piece.File.Path = r.moved(piece.File.Path)
		piece.Corpus.Path = r.moved(piece.Corpus.Path)
		piece.Model = r.movedModel(piece.Model)
		a.Piece = &piece
	}
	a.Harness = movedCheckers(r, a.Harness)
	if a.Harness.Memory != nil {
		memory := *a.Harness.Memory
		memory.Snapshot.Path = r.moved(memory.Snapshot.Path)
		memory.Embeddings = r.movedModel(memory.Embeddings)
		a.Harness.Memory = &memory
	}
	if a.Harness.Compress != nil {
		compress := *a.Harness.Compress
		compress.Embeddings = r.movedModel(compress.Embeddings)
		a.Harness.Compress = &compress
	}
	return a
}

func movedSandbox(r revision, s *specs.Sandbox) *specs.Sandbox {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Read = each(s.Read, r.moved)
	return &copied
}

func (r revision) movedModel(m *specs.Model) *specs.Model {
	if m == nil {
		return nil
	}
	copied := *m
	copied.Dir = r.moved(m.Dir)
	copied.Files = each(m.Files, r.moved)
	copied.Launch = each(m.Launch, r.movedWord)
	return &copied
}

func each(words []string, change func(string) string) []string {
	changed := slices.Clone(words)
	for i, word := range changed {
		changed[i] = change(word)
	}
	return changed
}

// movedWord moves an absolute path in a program's argv.
// What git does not hold, such as an interpreter in the work tree, stays today's.
func (r revision) movedWord(word string) string {
	flag, path := proc.CutFlag(word)
	if filepath.IsAbs(path) && r.Holds(r.moved(path)) {
		return flag + r.moved(path)
	}
	return word
}

// moved turns a path that leads into today's work tree, even by a link, into the same path in the copy.
func (r revision) moved(path string) string {
	path = r.rebased(path)
	target, err := filepath.EvalSymlinks(path)
	if err == nil && r.rebased(target) != target {
		return r.rebased(target)
	}
	return path
}

// rebased is [revision.moved] without following links.
func (r revision) rebased(path string) string {
	if !isInside(r.Root, path) || isInside(r.Dir, path) {
		return path
	}
	return filepath.Join(r.Dir, filepath.FromSlash(disk.Rel(r.Root, path)))
}

// besideOldSpec turns a path in the folder that the spec has today into the same path in the one that it had.
// Both are paths in the copy. It returns "" for any other path, and if the spec has not changed folders.
func (r revision) besideOldSpec(path string) string {
	now, then := r.rebased(filepath.Dir(r.plan.Spec.Path)), filepath.Dir(r.spec)
	if r.spec == "" || now == then || !isInside(now, path) {
		return ""
	}
	return filepath.Join(then, filepath.FromSlash(disk.Rel(now, path)))
}

func isInside(dir, path string) bool {
	return filepath.IsAbs(path) && filepath.IsLocal(disk.Rel(dir, path))
}

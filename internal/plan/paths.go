package plan

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/specs"
)

// withPaths returns a copy of an arm in which every path has been moved. The arm itself stays as it is.
func withPaths(a specs.Arm, moved func(string) string) specs.Arm {
	a.Dir = moved(a.Dir)
	a.System.Path = moved(a.System.Path)
	a.Examples.Path = moved(a.Examples.Path)
	a.Recorded.Path = moved(a.Recorded.Path)
	a.Model = withDir(a.Model, moved)

	a.Files = slices.Clone(a.Files)
	for i, path := range a.Files {
		a.Files[i] = moved(path)
	}
	a.Command = slices.Clone(a.Command)
	for i, word := range a.Command {
		// What git does not hold, such as an interpreter in the work tree, stays today's.
		if filepath.IsAbs(word) && disk.Exists(moved(word)) {
			a.Command[i] = moved(word)
		}
	}
	if a.Piece != nil {
		piece := *a.Piece
		piece.File.Path = moved(piece.File.Path)
		piece.Corpus.Path = moved(piece.Corpus.Path)
		piece.Model = withDir(piece.Model, moved)
		a.Piece = &piece
	}
	if a.Harness.Memory != nil {
		memory := *a.Harness.Memory
		memory.Snapshot.Path = moved(memory.Snapshot.Path)
		memory.Embeddings = withDir(memory.Embeddings, moved)
		a.Harness.Memory = &memory
	}
	if a.Harness.Compress != nil {
		compress := *a.Harness.Compress
		compress.Embeddings = withDir(compress.Embeddings, moved)
		a.Harness.Compress = &compress
	}
	return a
}

func withDir(m *specs.Model, moved func(string) string) *specs.Model {
	if m == nil {
		return nil
	}
	copied := *m
	copied.Dir = moved(m.Dir)
	return &copied
}

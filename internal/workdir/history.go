package workdir

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
)

// A History is what was taken out of a copy's git repositories. It lies beside the copy, and is discarded with it.
type History struct {
	// cell holds both the copy and aside. All other paths are as seen from it.
	cell, aside string
	moved       []string // each lies in aside, under its index
	cut         []*repository
}

// WithholdHistory leaves each repository in a copy with only what its HEAD reaches.
// One that has no work tree is taken out whole, since its HEAD may be anywhere.
func WithholdHistory(ctx context.Context, dir string) (*History, error) {
	h := &History{cell: filepath.Dir(dir)}
	all, inUse, err := findRepositories(dir)
	if err != nil || len(all) == 0 {
		return h, err
	}
	aside, err := os.MkdirTemp(h.cell, "history-")
	if err != nil {
		return nil, err
	}
	h.aside = filepath.Base(aside)

	// All are read before any is changed, since one may borrow another's objects.
	var taken []string
	for n, path := range all {
		if !inUse[path] {
			taken = append(taken, path)
			continue
		}
		r := &repository{dir: path, staged: filepath.Join(aside, fmt.Sprint("new-", n))}
		if err := r.stage(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", disk.Rel(dir, path), err)
		}
		h.cut = append(h.cut, r)
		taken = append(taken, r.withheld...)
	}
	// In this order, what lies in a folder goes before that folder.
	slices.Sort(taken)
	for _, path := range slices.Backward(taken) {
		if err := os.Rename(path, filepath.Join(aside, strconv.Itoa(len(h.moved)))); err != nil {
			return nil, err
		}
		h.moved = append(h.moved, disk.Rel(h.cell, path))
	}
	for _, r := range h.cut {
		if err := r.install(); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// findRepositories returns git's folders under dir, and which of them have a work tree there.
func findRepositories(dir string) (all []string, inUse map[string]bool, err error) {
	inUse = map[string]bool{}
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		folder := filepath.Dir(path)
		switch {
		case err != nil:
			return err
		case entry.Name() == "HEAD" && disk.Exists(filepath.Join(folder, "objects")):
			if disk.Exists(filepath.Join(folder, "refs")) {
				all = append(all, folder)
			}
		case entry.Name() == ".git":
			inUse[git.Dir(folder)] = true
		}
		return nil
	})
	// A workdir that is itself a bare repository cannot be taken out.
	inUse[dir] = true
	return all, inUse, err
}

// GiveBack returns the history to the copy, beside whatever the arm has committed.
// It runs no git, which would obey the arm's settings. What the arm has put in the way stays.
func (h *History) GiveBack() {
	if len(h.moved) == 0 {
		return
	}
	root, err := os.OpenRoot(h.cell)
	if err != nil {
		return
	}
	defer root.Close()
	var outdated []string
	for _, r := range h.cut {
		outdated = append(outdated, r.uninstall(root, disk.Rel(h.cell, r.dir))...)
	}
	for n, name := range slices.Backward(h.moved) {
		if !slices.Contains(outdated, filepath.FromSlash(name)) {
			moveMissing(root, filepath.Join(h.aside, strconv.Itoa(n)), name)
		}
	}
}

// moveMissing moves all that one path has and the other lacks.
func moveMissing(root *os.Root, from, to string) {
	info, err := root.Lstat(to)
	if err != nil {
		_ = root.Rename(from, to) // it fails if the arm removed the repository
		return
	}
	if !info.IsDir() {
		return
	}
	entries, _ := fs.ReadDir(root.FS(), filepath.ToSlash(from)) // a file has none
	for _, entry := range entries {
		moveMissing(root, filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
	}
}

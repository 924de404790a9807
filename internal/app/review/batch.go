package review

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
)

// A batch is the changes that a promotion makes to files. All are planned before any is made, and all can be undone.
type batch struct {
	steps []step
	undos []func() error // one for each step that was made
}

// A step writes one file, or removes it.
type step struct {
	path   string
	data   []byte
	mode   fs.FileMode // 0 leaves it to the umask
	remove bool
}

func (b *batch) write(path string, data []byte, mode fs.FileMode) {
	b.steps = append(b.steps, step{path: path, data: data, mode: mode})
}

func (b *batch) remove(path string) { b.steps = append(b.steps, step{path: path, remove: true}) }

// copy plans a copy of a file as it now is, with its mode.
func (b *batch) copy(from, to string) error {
	data, mode, err := readWithMode(from)
	b.write(to, data, mode)
	return err
}

// apply stops at the first step that fails. The caller then calls undo.
func (b *batch) apply() error {
	for _, s := range b.steps {
		undo, err := undoFor(s.path)
		if err != nil {
			return err
		}
		if err := s.make(); err != nil {
			return err
		}
		b.undos = append(b.undos, undo)
	}
	return nil
}

// undo puts back all that it can.
func (b *batch) undo() (err error) {
	for _, undo := range slices.Backward(b.undos) {
		err = errors.Join(err, undo())
	}
	return err
}

func (s step) make() error {
	if s.remove {
		if err := os.Remove(s.path); err != nil {
			return disk.Unwritable(s.path, err)
		}
		// A later step may put a file where an emptied folder is.
		removeEmpty(filepath.Dir(s.path), "")
		return nil
	}
	if err := disk.Write(s.path, s.data); err != nil {
		return err
	}
	if s.mode != 0 {
		_ = os.Chmod(s.path, s.mode) // some file systems have no modes
	}
	return nil
}

// undoFor returns a function that makes path what it now is: a link, a file or nothing.
func undoFor(path string) (func() error, error) {
	if target, err := os.Readlink(path); err == nil {
		return func() error {
			_ = os.Remove(path) // the step may have removed it
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.Symlink(target, path))
		}, nil
	}
	if disk.Exists(path) {
		data, mode, err := readWithMode(path)
		return step{path: path, data: data, mode: mode}.make, err
	}
	present := filepath.Dir(path)
	for !disk.Exists(present) && present != filepath.Dir(present) {
		present = filepath.Dir(present)
	}
	return func() error {
		err := os.Remove(path)
		removeEmpty(filepath.Dir(path), present)
		return err
	}, nil
}

// removeEmpty removes a folder and those above it, until it comes to keep or to one that holds something.
func removeEmpty(dir, keep string) {
	for dir != keep && isEmptyFolder(dir) && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}

func isEmptyFolder(path string) bool {
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

func readWithMode(path string) ([]byte, fs.FileMode, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	data, err := os.ReadFile(path)
	return data, info.Mode().Perm(), err
}

// modeFor keeps who may read and write the file at path, if there is one, and sets whether it can be run.
func modeFor(path string, executable bool) fs.FileMode {
	info, err := os.Stat(path)
	switch absent := err != nil || info.IsDir(); {
	case absent && executable:
		return 0o755
	case absent:
		return 0
	case executable:
		// Whoever may read it may run it.
		return info.Mode().Perm() | info.Mode().Perm()&0o444>>2
	}
	return info.Mode().Perm() &^ 0o111
}

// Package workdir gives a cell its own copy of a folder, and keeps what the arm
// changed there, so that the cell can be scored again.
package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Copy makes a fresh copy of source inside parent. It keeps the folder's name,
// by which some build tools go.
func Copy(source, parent string) (dir string, err error) {
	if dir, err = os.MkdirTemp(parent, "cell-"); err != nil {
		return "", err
	}
	dir = filepath.Join(dir, filepath.Base(source))
	return dir, os.CopyFS(dir, os.DirFS(source))
}

// Discard removes what Copy made.
func Discard(dir string) { Remove(filepath.Dir(dir)) }

// Remove deletes a temporary folder, also where a program made parts of it read-only.
func Remove(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what stays is left to the system
}

// PutBack replaces a file or folder of the copy with the source's own. It
// follows no link that the arm may have left in its way.
func PutBack(source, dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := errors.Join(clearWay(root, name), root.RemoveAll(name)); err != nil {
		return err
	}
	from := filepath.Join(source, name)
	info, err := os.Stat(from)
	if err != nil {
		return err
	} else if info.IsDir() {
		return os.CopyFS(filepath.Join(dir, name), os.DirFS(from))
	}
	data, err := os.ReadFile(from)
	return errors.Join(err, root.WriteFile(name, data, 0o666|info.Mode().Perm()))
}

// clearWay makes every folder above name a real one.
func clearWay(root *os.Root, name string) error {
	parent := filepath.Dir(name)
	if parent == "." {
		return nil
	}
	if err := clearWay(root, parent); err != nil {
		return err
	}
	if info, err := root.Lstat(parent); err == nil && info.IsDir() {
		return root.Chmod(parent, info.Mode().Perm()|0o700)
	}
	return errors.Join(root.RemoveAll(parent), root.Mkdir(parent, 0o777))
}

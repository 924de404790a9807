// Package workdir gives a cell its own copy of a folder, and keeps what the arm
// changed there, so that the cell can be scored again.
package workdir

import (
	"archive/tar"
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
)

// Copy makes a fresh copy of source inside parent. It keeps the folder's name,
// by which some build tools go.
func Copy(source, parent string) (dir string, err error) {
	dir, err = os.MkdirTemp(parent, "cell-")
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, filepath.Base(source))
	return dir, os.CopyFS(dir, os.DirFS(source))
}

// Discard removes what Copy made.
func Discard(dir string) { disk.Remove(filepath.Dir(dir)) }

// Reopen gives a copy's top folder back its permissions, without which no check could start there.
func Reopen(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode()|0o700) // the next use of the folder says what is wrong
	}
}

// Hold remembers files and folders of a copy, and returns what puts them back:
// as they were, or gone if they were absent. It follows no link that the arm may have left.
func Hold(dir string, names []string) (putBack func() error, err error) {
	var held bytes.Buffer
	archive := tar.NewWriter(&held)
	if len(names) > 0 {
		var now Snapshot
		now, err = Look(dir, names)
		for _, name := range slices.Sorted(maps.Keys(now)) {
			err = errors.Join(err, pack(archive, dir, name, now[name], strings.Clone))
		}
	}
	return func() error {
		Reopen(dir)
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer root.Close()
		for _, name := range names {
			name = filepath.FromSlash(name)
			if err := errors.Join(clearWay(root, name), root.RemoveAll(name)); err != nil {
				return err
			}
		}
		return unpackAll(root, bytes.NewReader(held.Bytes()))
	}, errors.Join(err, archive.Close())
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

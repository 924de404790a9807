package git

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
)

// backdating is how much older a lent file is than today's. A build then takes the revision's sources
// to be newer than its products, and a lent file that a program wrote to has a time that gives it away.
const backdating = 10 * 365 * 24 * time.Hour

// ownBackdating marks a file in the copy as the baseline's own version of one that the candidate wrote.
const ownBackdating = backdating + 2*time.Second

// A mirror makes paths of a copy hold what today's do.
type mirror struct {
	*Copy
	loans Loans
	terms Terms
	// linked are the files of the work tree that were not copied.
	linked []string
}

// update makes inCopy like today, and copies only what differs by size or time.
// It replaces any link that it meets in the copy, and so never writes through one.
func (m *mirror) update(inCopy, today string) error {
	info, err := os.Lstat(today)
	if err == nil {
		switch {
		case info.IsDir():
			err = m.updateFolder(inCopy, today, info)
		case info.Mode().IsRegular():
			err = m.updateFile(inCopy, today, info)
		case info.Mode().Type() == fs.ModeSymlink:
			err = link(inCopy, m.targetOf(today))
		default:
			// A socket or a pipe has no content to copy.
			err = link(inCopy, today)
		}
	}
	// Today's files may come and go meanwhile, and what this user cannot read no arm can.
	failed, _ := errors.AsType[*fs.PathError](err)
	if failed != nil && failed.Path == today && (os.IsNotExist(err) || os.IsPermission(err)) {
		disk.Remove(inCopy)
		return nil
	}
	return err
}

func (m *mirror) updateFolder(inCopy, today string, info fs.FileInfo) error {
	entries, err := os.ReadDir(today)
	if err != nil {
		return err
	}
	if had, err := os.Lstat(inCopy); err == nil && !had.IsDir() {
		disk.Remove(inCopy)
	}
	if err := os.MkdirAll(inCopy, info.Mode().Perm()|0o700); err != nil {
		return err
	}
	// Python checks its bytecode against the source, so the copy's own may stay.
	kept := map[string]bool{"__pycache__": true}
	for _, entry := range entries {
		name := entry.Name()
		if m.terms.Withheld(filepath.Join(today, name)) {
			continue
		}
		kept[name] = true
		if err := m.update(filepath.Join(inCopy, name), filepath.Join(today, name)); err != nil {
			return err
		}
	}
	had, err := os.ReadDir(inCopy)
	for _, entry := range had {
		if !kept[entry.Name()] {
			m.clear(filepath.Join(inCopy, entry.Name()))
		}
	}
	return errors.Join(err, backdate(inCopy, info))
}

func (m *mirror) updateFile(inCopy, today string, info fs.FileInfo) error {
	had, err := os.Lstat(inCopy)
	if err == nil && standsFor(had, info) {
		return nil
	}
	if m.terms.Linked(today, info) {
		m.linked = append(m.linked, disk.Rel(m.Root, today))
		return link(inCopy, today)
	}
	from, err := os.Open(today)
	if err != nil {
		return err
	}
	defer from.Close()
	disk.Remove(inCopy)
	to, err := os.OpenFile(inCopy, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	if err := errors.Join(err, to.Close(), os.Chmod(inCopy, info.Mode())); err != nil {
		return err
	}
	// The time goes last, so that a file which a kill cut short is copied again.
	return backdate(inCopy, info)
}

// standsFor reports whether neither a file in the copy nor today's has changed since the first was made.
func standsFor(inCopy, today fs.FileInfo) bool {
	switch today.ModTime().Sub(inCopy.ModTime()) {
	case backdating:
		return inCopy.Mode() == today.Mode() && inCopy.Size() == today.Size()
	case ownBackdating:
		return inCopy.Mode().IsRegular()
	}
	return false
}

// keepOwn marks the files that were written both in the copy and in the work tree since a run began.
// Otherwise the next run would give the baseline the candidate's version, such as its cached answers.
func (c *Copy) keepOwn(began time.Time) {
	written := func(path string) (fs.FileInfo, bool) {
		info, err := os.Lstat(path)
		return info, err == nil && info.Mode().IsRegular() && info.ModTime().After(began)
	}
	_ = filepath.WalkDir(c.Dir, func(inCopy string, _ fs.DirEntry, _ error) error {
		name := disk.Rel(c.Dir, inCopy)
		if _, byBaseline := written(inCopy); !byBaseline || c.files[name] {
			return nil
		}
		if today, byCandidate := written(join(c.Root, name)); byCandidate {
			_ = os.Chtimes(inCopy, time.Time{}, today.ModTime().Add(-ownBackdating)) // or today's is lent
		}
		return nil
	})
}

func backdate(inCopy string, today fs.FileInfo) error {
	return os.Chtimes(inCopy, time.Time{}, today.ModTime().Add(-backdating))
}

// targetOf says where the copy of one of today's links leads: to the copy's own file, if it has one.
func (m *mirror) targetOf(today string) string {
	target, _ := os.Readlink(today) // if it has just gone, the link leads to its folder
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(today), target)
	}
	name := disk.Rel(m.Root, target)
	if m.folders[name] || within(m.files, name) || m.loans.Cover(name) {
		return join(m.Dir, name)
	}
	return target
}

func link(path, target string) error {
	if had, _ := os.Readlink(path); had == target {
		return nil
	}
	disk.Remove(path)
	return os.Symlink(target, path)
}

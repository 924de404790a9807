package git

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/masterwork/masterwork/internal/disk"
)

// Loans are today's files and folders that a copy gets. Each leads from a path in the
// copy to one in the work tree, and both are spelled from the top, as git does.
type Loans map[string]string

// Cover reports whether a path, spelled in that way, is lent or lies in a folder that is.
func (l Loans) Cover(name string) bool { return within(l, name) }

// Fit returns the loans that give the copy all it lacks of those that are wanted. None hides a file of
// the revision: where the copy has a folder of its own, what it lacks inside is lent piece by piece.
// Nothing is lent at a path of the work tree for which withheld is true.
func (c *Copy) Fit(wanted Loans, withheld func(today string) bool) Loans {
	loans := Loans{}
	var fit func(name, source string)
	fit = func(name, source string) {
		today := join(c.Root, source)
		if within(c.files, name) || loans.Cover(name) || withheld(today) {
			return
		}
		holdsCopy := filepath.IsLocal(disk.Rel(today, c.Dir))
		if !c.folders[name] && !holdsCopy {
			loans[name] = source
			return
		}
		entries, _ := os.ReadDir(today) // it may be a file today
		for _, entry := range entries {
			fit(path.Join(name, entry.Name()), path.Join(source, entry.Name()))
		}
	}
	// In this order a folder comes before what lies in it.
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		fit(name, wanted[name])
	}
	return loans
}

// Terms say how today's files are lent. Each function takes an absolute path.
type Terms struct {
	// Withheld is true for what is left out of a folder that is lent.
	Withheld func(today string) bool
	// Linked is true for a file that must not be copied.
	Linked func(today string, info fs.FileInfo) bool
	// Kept is true for a file in the copy that must outlast the run which wrote it.
	Kept func(inCopy string) bool
}

// Lent is what came of lending.
type Lent struct {
	// Linked are the files that both arms use, by their paths from the top.
	Linked []string
	// Shared is set if another run is using the copy, so that what it had was not renewed.
	Shared bool
}

// Lend gives the copy its own copies of these loans, and clears out what earlier runs left there.
// While another run is using the copy, it only adds the loans that are absent.
// This run uses the copy until [Copy.Release].
func (c *Copy) Lend(loans Loans, terms Terms) (Lent, error) {
	m := &mirror{Copy: c, loans: loans, terms: terms}
	err := c.locked(func() error {
		alone, err := c.use()
		if err != nil {
			return err
		}
		if alone {
			m.clear(c.Dir)
		}
		for _, name := range slices.Sorted(maps.Keys(loans)) {
			if err := m.lend(name, alone); err != nil {
				return disk.Unwritable(join(c.Dir, name), err)
			}
		}
		return nil
	})
	return Lent{Linked: m.linked, Shared: c.shared}, err
}

// use marks the copy as in use, and reports whether it was not before. The caller holds the copy's lock.
func (c *Copy) use() (alone bool, err error) {
	if c.inUse != nil {
		return false, nil
	}
	c.inUse = flock.New(c.Dir+".use", flock.SetPermissions(0o666))
	alone, err = c.inUse.TryLock()
	c.shared = !alone
	c.began = time.Now()
	if err := errors.Join(err, c.inUse.Unlock(), c.inUse.RLock()); err != nil {
		return false, disk.Unwritable(c.inUse.Path(), err)
	}
	return alone, nil
}

// Release lets another run renew the copy. The end of the process does so too.
func (c *Copy) Release() {
	if c.inUse != nil {
		c.keepOwn(c.began)
		_ = c.inUse.Close() // nothing was written to it
		c.inUse = nil
	}
}

// clear removes all under a path of the copy that is not the revision's, lent or kept.
func (m *mirror) clear(inCopy string) {
	name := disk.Rel(m.Dir, inCopy)
	info, err := os.Lstat(inCopy)
	if _, lent := m.loans[name]; lent || m.files[name] || err != nil {
		return
	}
	if info.IsDir() {
		_ = os.Chmod(inCopy, info.Mode()|0o700) // a program may have made it read-only
		entries, _ := os.ReadDir(inCopy)
		for _, entry := range entries {
			m.clear(filepath.Join(inCopy, entry.Name()))
		}
	}
	kept := info.IsDir() && m.folders[name] || info.Mode().IsRegular() && m.terms.Kept(inCopy)
	if !kept {
		_ = os.Remove(inCopy) // a folder stays if anything in it has
	}
}

func (m *mirror) lend(name string, alone bool) error {
	inCopy, today := join(m.Dir, name), join(m.Root, m.loans[name])
	if m.behindLink(name) || m.loans.Cover(path.Dir(name)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(inCopy), 0o777); err != nil {
		return err
	}
	if alone {
		return m.update(inCopy, today)
	}
	if _, err := os.Lstat(inCopy); err == nil {
		return nil
	}
	// While the copy stays in use nothing would mend half a loan, so it appears whole or not at all.
	staged := m.Dir + ".staged"
	disk.Remove(staged)
	if err := m.update(staged, today); err != nil {
		return err
	}
	if err := os.Rename(staged, inCopy); !os.IsNotExist(err) && !os.IsExist(err) {
		return err
	}
	return nil
}

// LendSibling makes a path that leaves the copy by one step lead where it does from the work tree.
// It is spelled from the top, as in ../shared/index. The result is false if that cannot be done.
func (c *Copy) LendSibling(name string) bool {
	sibling, _, _ := strings.Cut(strings.TrimPrefix(name, "../"), "/")
	today := join(filepath.Dir(c.Root), sibling)
	if sibling == ".." || today == c.Root {
		return false
	}
	return c.locked(func() error { return link(join(filepath.Dir(c.Dir), sibling), today) }) == nil
}

// behindLink reports whether a folder above a path is a link. Nothing may be written there, as it may be the user's.
func (c *Copy) behindLink(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, err := os.Readlink(join(c.Dir, folder)); err == nil {
			return true
		}
	}
	return false
}

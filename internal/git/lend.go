package git

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
)

// Loans are links from a copy to today's files. Each leads from a path in the
// copy to one in the work tree, and both are spelled from the top, as git does.
type Loans map[string]string

// Cover reports whether a path, spelled in that way, is lent or lies in a folder that is.
func (l Loans) Cover(name string) bool { return within(l, name) }

// Unheld lists what no export brings: the files and folders that git ignores today, and the submodules.
func (c *Copy) Unheld() ([]string, error) {
	names, err := c.names("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	return append(names, c.submodules...), err
}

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

// Lend links these loans into the copy, and takes back those that are no longer wanted. Every borrower
// asks for the common ones. A borrower's own stay until it asks again, since its run may still be playing.
func (c *Copy) Lend(common Loans, borrower string, own Loans) error {
	return c.locked(func() error {
		loans, err := c.noteBorrower(borrower, own)
		if err != nil {
			return err
		}
		maps.Copy(loans, common)
		if err := c.takeBack(loans); err != nil {
			return disk.Unwritable(c.Dir, err)
		}
		for _, name := range slices.Sorted(maps.Keys(loans)) {
			if err := c.link(name, join(c.Root, loans[name])); err != nil {
				return disk.Unwritable(join(c.Dir, name), err)
			}
		}
		return nil
	})
}

// noteBorrower keeps a borrower's own loans in a file beside the copy, and returns those of all borrowers.
func (c *Copy) noteBorrower(borrower string, own Loans) (Loans, error) {
	file := c.Dir + ".lent"
	var borrowers map[string]Loans
	stored, _ := os.ReadFile(file) // most copies have none
	if json.Unmarshal(stored, &borrowers) != nil || borrowers == nil {
		borrowers = map[string]Loans{}
	}
	if !maps.Equal(borrowers[borrower], own) {
		borrowers[borrower] = own
		if err := disk.WriteJSON(file, borrowers); err != nil {
			return nil, err
		}
	}
	all := Loans{}
	for _, loans := range borrowers {
		maps.Copy(all, loans)
	}
	maps.Copy(all, own)
	maps.DeleteFunc(all, func(name, source string) bool {
		return !filepath.IsLocal(name) || !disk.Exists(join(c.Root, source))
	})
	return all, nil
}

// takeBack removes the links of every loan but these. A link that a program made for itself stays.
func (c *Copy) takeBack(kept Loans) error {
	return filepath.WalkDir(c.Dir, func(inCopy string, entry fs.DirEntry, _ error) error {
		// A program that is playing may remove its own files meanwhile.
		if entry == nil || entry.Type() != fs.ModeSymlink {
			return nil
		}
		name := disk.Rel(c.Dir, inCopy)
		target, _ := os.Readlink(inCopy)
		source, wanted := kept[name]
		if c.files[name] || !filepath.IsAbs(target) || wanted && target == join(c.Root, source) {
			return nil
		}
		leadsToToday := filepath.IsLocal(disk.Rel(c.Root, target)) && !filepath.IsLocal(disk.Rel(c.Dir, target))
		// The work tree may have moved since the link was made.
		leadsToItsName := strings.HasSuffix(filepath.ToSlash(target), "/"+name)
		if leadsToToday || leadsToItsName {
			return os.Remove(inCopy)
		}
		return nil
	})
}

// link puts a loan in the place of whatever a program left there in an earlier run, such as an empty database.
func (c *Copy) link(name, today string) error {
	inCopy := join(c.Dir, name)
	if target, _ := os.Readlink(inCopy); target == today || c.behindLink(name) {
		return nil
	}
	disk.Remove(inCopy)
	if err := os.MkdirAll(filepath.Dir(inCopy), 0o777); err != nil {
		return err
	}
	return os.Symlink(today, inCopy)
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

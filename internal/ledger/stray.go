package ledger

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// A Cache reads each ledger once, for a command that looks in several places. It is keyed by folder.
type Cache map[string]*Ledger

// Read is [Read], unless the cache has that ledger.
func (c Cache) Read(dir string) (*Ledger, error) {
	if l := c[dir]; l != nil {
		return l, nil
	}
	l, err := Read(dir)
	if err == nil {
		c[dir] = l
	}
	return l, err
}

// Stray is [Cache.Stray] for a caller with one workshop to check.
func Stray(shop string, dirs ...string) error { return Cache{}.Stray(shop, dirs...) }

// Stray refuses a workshop that has moved away from its ledger, as git init above or
// below makes it do. Its attempts would be unspent again, and its cases unseen.
// The search goes up from each of dirs.
func (c Cache) Stray(shop string, dirs ...string) error {
	seen := map[string]bool{}
	for _, from := range dirs {
		for dir := from; !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			// A ledger beside runs is a rehearsal's.
			if dir == shop || filepath.Base(dir) == workshop.Runs {
				continue
			}
			if err := c.strayIn(dir, shop); err != nil {
				return err
			}
		}
	}
	return nil
}

// strayIn refuses a ledger in dir that holds runs of the workshop which the workshop's own lacks.
func (c Cache) strayIn(dir, shop string) error {
	otherDir := filepath.Join(dir, workshop.Ledger)
	ownDir := filepath.Join(shop, workshop.Ledger)
	if startsCopied(otherDir, ownDir) {
		return nil
	}
	other, _ := c.Read(otherDir) // other programs have ledgers too
	if other == nil {
		return nil
	}
	inShop := func(path string) bool { return filepath.IsLocal(disk.Rel(shop, path)) }
	specInShop := func(e *End) bool { return inShop(filepath.Join(dir, filepath.FromSlash(e.Record.Spec))) }
	if !inShop(dir) && !slices.ContainsFunc(other.Ends, specInShop) {
		return nil
	}
	own, err := c.Read(ownDir)
	if err != nil || hasAll(own.Starts, other.Starts) {
		return err
	}
	const moved = "holds earlier runs, but the workshop is now %s, whose ledger lacks them"
	return fault.At(text.Path(otherDir), moved, shop).Hint("copy its files into %s", text.Path(ownDir))
}

// startsCopied reports whether each start in one folder has a file of the same name in another.
// A name holds the sum of its entry, so neither ledger has to be read.
func startsCopied(from, to string) bool {
	names, _ := list(from) // what cannot be listed is no ledger
	starts := slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, startEnding) })
	if len(starts) == 0 {
		return true
	}
	copies, _ := list(to) // Read says why it cannot be listed
	return len(without(starts, copies)) == 0
}

func hasAll(starts, wanted []*Start) bool {
	type key struct {
		run  string
		date time.Time
	}
	has := map[key]bool{}
	for _, s := range starts {
		has[key{s.Run, s.Date.UTC()}] = true
	}
	return !slices.ContainsFunc(wanted, func(s *Start) bool { return !has[key{s.Run, s.Date.UTC()}] })
}

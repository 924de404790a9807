package ledger

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// Stray refuses a workshop that has moved away from its ledger, as git init above or
// below makes it do. Its attempts would be unspent again, and its cases unseen.
// The search goes up from each of dirs.
func Stray(shop string, dirs ...string) error {
	inShop := func(path string) bool { return filepath.IsLocal(disk.Rel(shop, path)) }
	seen := map[string]bool{}
	for _, from := range dirs {
		for dir := from; !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			// A ledger beside runs is a rehearsal's.
			if dir == shop || filepath.Base(dir) == workshop.Runs {
				continue
			}
			l, err := Read(filepath.Join(dir, workshop.Ledger))
			if err != nil || len(l.Starts) == 0 { // other programs have ledgers too
				continue
			}
			ours := inShop(dir) || slices.ContainsFunc(l.Ends, func(e *End) bool {
				return inShop(filepath.Join(dir, filepath.FromSlash(e.Record.Spec)))
			})
			if !ours {
				continue
			}
			if own, err := Read(filepath.Join(shop, workshop.Ledger)); err != nil {
				return err
			} else if !l.within(own) {
				return fault.At(text.Path(l.Dir), "holds earlier runs, but the workshop is now %s, whose ledger lacks them", shop).
					Hint("copy its files into %s", text.Path(filepath.Join(shop, workshop.Ledger)))
			}
		}
	}
	return nil
}

// within reports whether another ledger has all of this one's starts.
func (l *Ledger) within(other *Ledger) bool {
	return !slices.ContainsFunc(l.Starts, func(s *Start) bool {
		return !slices.ContainsFunc(other.Starts, func(o *Start) bool { return o.Run == s.Run && o.Date.Equal(s.Date) })
	})
}

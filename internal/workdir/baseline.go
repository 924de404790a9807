package workdir

import (
	"cmp"
	"path/filepath"
	"strings"
)

// A Baseline is a cell's workdir as it was before the arm began. It gives copies for a check that runs while the
// arm works, so that the check cannot change the work, nor the arm the check. Discard it.
type Baseline struct {
	live, kept        string
	editable, guarded []string
	before            Snapshot
}

// NewBaseline keeps a folder that [Copy] made. Only changes to what is editable reach a copy, or all if that is nil.
// None reach what is guarded.
func NewBaseline(dir string, editable, guarded []string) (b *Baseline, err error) {
	b = &Baseline{live: dir, editable: editable, guarded: guarded}
	b.before, err = Look(dir, editable)
	if err != nil {
		return nil, err
	}
	b.kept, err = copyBeside(dir)
	return b, err
}

// copyBeside copies a folder that [Copy] made into the same parent.
func copyBeside(dir string) (string, error) {
	copied, err := Copy(dir, filepath.Dir(filepath.Dir(dir)))
	if err != nil && copied != "" {
		Discard(copied)
	}
	return copied, err
}

// WithWork makes a copy that has the arm's changes so far. The caller must [Discard] it.
func (b *Baseline) WithWork() (dir string, err error) {
	changes := Changes(b.live, b.editable, b.before, strings.Clone)
	if changes == nil {
		return "", ErrNotKept
	}
	dir, err = copyBeside(b.kept)
	if err != nil {
		return "", err
	}
	putBack, err := Hold(dir, b.guarded)
	if err := cmp.Or(err, Apply(dir, changes), putBack()); err != nil {
		Discard(dir)
		return "", err
	}
	return dir, nil
}

// Discard removes what was kept.
func (b *Baseline) Discard() { Discard(b.kept) }

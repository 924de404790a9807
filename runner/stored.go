package runner

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
)

// reopen is [storedLine] for a run whose journal the ledger vouches for. Close that journal.
func reopen(path, spec string, opt Options) (s *ledger.Kept, old *results.Record, l *line, err error) {
	if s, err = ledger.Reopen(path, spec); err != nil {
		return nil, nil, nil, err
	}
	if old, err = s.Record(); err == nil {
		l, err = storedLine(s, old, spec, opt)
	}
	if err != nil {
		return nil, nil, nil, errors.Join(err, s.Journal.Close())
	}
	return s, old, l, nil
}

// storedLine puts a run's arms and seeds together with the present scenes of a
// spec, by default its own.
func storedLine(s *ledger.Kept, record *results.Record, spec string, opt Options) (*line, error) {
	spec, err := s.Spec(record, spec)
	if err != nil {
		return nil, err
	}
	p, err := plan.LoadStored(spec, s.Journal.Header, record)
	if err != nil {
		return nil, err
	}
	p.Runs = filepath.Dir(s.Dir)
	l := newLine(p, opt, ledger.Run)
	l.dir, l.journal, l.ledger, l.cast = s.Dir, s.Journal, s.Ledger, cast.New(p, s.Ledger, l.opt.Note)
	l.cast.Run, l.unit, l.inherited = s.Dir, cmp.Or(record.Unit, l.unit), inherit(record.Stamps)
	return l, errors.Join(l.tried.UnmarshalText([]byte(s.Journal.Header.Tried)), l.cast.Ready())
}

// inherit keeps the stamps that speak of the plays, and not those that are counted anew.
func inherit(stamps []string) []string {
	anew := []string{"attempt", "missing", "failed", "retried", "truncated", "standing", cell.Unqualified,
		conclude.Typical, conclude.Signed, conclude.Unchanged, conclude.WorseWithinMargin}
	return slices.DeleteFunc(slices.Clone(stamps), func(stamp string) bool {
		name, _, _ := strings.Cut(stamp, "=")
		return slices.Contains(anew, name) || name == conclude.StoppedEarly && !slices.Contains(stamps, "recorded")
	})
}

// layStored puts the journal's cells on the board, and no task or arm that it lacks.
func (l *line) layStored() error {
	var err error
	if l.grid, err = l.Grid(l.unit, l.journal.Header.Order); err != nil {
		return err
	}
	idle, reach, kept := slices.Repeat([]bool{true}, len(l.Arms)), make([]int, len(l.Arms)), 0
	l.grid = slices.DeleteFunc(l.grid, func(t plan.Task) bool {
		unplayed := true
		for i, a := range l.Arms {
			if l.journal.Has(cell.Key{Arm: a.Name, Scene: t.Scene.Name, CaseID: t.Case.ID, Seed: t.Seed}) {
				idle[i], reach[i], unplayed = false, kept+1, false
			}
		}
		if !unplayed {
			kept++
		}
		return unplayed
	})
	l.board = newBoard(l.Plan, l.grid, idle)
	for i, a := range l.Arms {
		for _, look := range l.journal.Looks {
			if slices.Contains(look.Stopped, a.Name) {
				l.board.reach[i], l.board.stopped[i] = reach[i], look.Number
			}
		}
	}
	return l.board.fill(l.journal)
}

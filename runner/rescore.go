package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// Rescore scores the plays of the run in a folder with the present axes of its
// spec, or of another if spec is not empty. It calls no arm, leaves that run and
// the ledger as they are, and writes a DIAGNOSTIC run beside it.
func Rescore(ctx context.Context, path, spec string, opt Options) (*Result, error) {
	s, err := openStored(path)
	if err != nil {
		return nil, err
	}
	defer s.journal.Close()
	old := s.onDisk
	if s.end != nil {
		if old = s.end.Record; !s.journal.Extends(s.end.Mark) {
			return nil, fault.At(text.Path(s.dir), "its journal is not the one that the ledger recorded").Hint("%s says what was altered", text.Command("verify", text.Path(s.dir)))
		}
	} else if old == nil {
		return nil, s.unread
	}
	l, err := s.line(old, spec, opt)
	if err != nil {
		return nil, err
	}
	mark, err := s.journal.Mark()
	if err != nil {
		return nil, err
	}
	if opt.Out != "" {
		l.Runs = disk.Abs(opt.Out)
	}
	l.diagnostic, l.inherited = true, inherit(old.Stamps)
	l.dir = filepath.Join(l.Runs, filepath.Base(s.dir)+"-rescored-"+seal.Hash(mark.Hash, l.Standard().ScenesHash())[:8])
	if l.journal, err = results.OpenJournal(l.dir); err != nil {
		return nil, err
	}
	defer l.close()
	before, err := l.copyPlays(s)
	if err == nil {
		_, unscored := l.board.todo()
		g := &pass{line: l}
		err = g.each(ctx, unscored, g.rescore)
	}
	if err = cmp.Or(err, l.provenance()); err != nil {
		return nil, err
	}
	for axis, a := range l.Axes {
		if err := l.underCap(axis, a); err != nil {
			return nil, err
		}
	}
	rec, err := l.conclusion(0)
	if err != nil {
		return nil, err
	}
	rec.Reason = fmt.Sprintf("the plays of %s, scored with the spec's present axes. Those could have been chosen to fit, so this decides nothing", old.Run)
	rec.Rescored, rec.Seals = l.sideBySide(old.Axes, before), old.Seals
	return l.write(l.dir, l.journal, rec)
}

// inherit keeps the stamps that speak of the plays, and not those that are counted anew.
func inherit(stamps []string) []string {
	anew := []string{"attempt", "missing", "failed", "retried", "truncated", "standing", "rescored",
		conclude.Typical, conclude.Signed, conclude.Unchanged, conclude.WorseWithinMargin}
	return append(slices.DeleteFunc(slices.Clone(stamps), func(stamp string) bool {
		name, _, _ := strings.Cut(stamp, "=")
		return slices.Contains(anew, name)
	}), "rescored")
}

// copyPlays puts the stored plays in the line's journal and on its board, and returns their old scores.
func (l *line) copyPlays(s *stored) (before map[cell.Key][]cell.Score, err error) {
	if l.journal.Header == nil {
		header := *s.journal.Header
		header.ID = "rescored-" + header.ID
		if err := errors.Join(l.MakeRuns(), l.journal.Begin(header)); err != nil {
			return nil, err
		}
	}
	before = map[cell.Key][]cell.Score{}
	played, arms, finder := map[cell.Key]bool{}, map[string]bool{}, l.Finder()
	var gone, reworded int
	err = s.journal.Each(func(play cell.Play, scores []cell.Score) error {
		id, asked, found := finder.Case(play)
		if play.CaseID = id; !found || before[play.Key] != nil {
			gone++
			return nil
		} else if !asked {
			reworded++
		}
		before[play.Key], played[cell.Key{Scene: play.Scene, CaseID: id, Seed: play.Seed}], arms[play.Arm] = append([]cell.Score{}, scores...), true, true
		if l.journal.Has(play.Key) {
			return nil
		}
		return l.journal.AddPlay(play)
	})
	if err != nil {
		return nil, err
	} else if l.journal.Header == nil {
		return nil, fault.At(text.Path(l.Spec.Path), "has none of the scenes and cases that the run played").Hint("keep their names, ids and questions, and change only the axes")
	}
	if gone > 0 {
		l.Warnings = append(l.Warnings, fmt.Sprintf("left out, as the spec no longer has the scene or the case: %s", text.Count(gone, "cell")))
	}
	if reworded > 0 {
		l.Warnings = append(l.Warnings, fmt.Sprintf("%s answered another question than the spec now asks", text.Count(reworded, "cell")))
	}
	if err := l.frozen(); err != nil {
		return nil, err
	}
	l.grid = slices.DeleteFunc(l.grid, func(t plan.Task) bool { return !played[cell.Key{Scene: t.Scene.Name, CaseID: t.Case.ID, Seed: t.Seed}] })
	idle := make([]bool, len(l.Arms))
	for i, a := range l.Arms {
		idle[i] = !arms[a.Name]
	}
	l.board = newBoard(l.Plan, l.grid, idle)
	return before, l.board.fill(l.journal)
}

func (l *line) sideBySide(oldAxes []verdict.Axis, before map[cell.Key][]cell.Score) (rows []results.Rescored) {
	var names []string
	for _, a := range slices.Concat(l.Axes, oldAxes) {
		if !slices.Contains(names, a.Name) {
			names = append(names, a.Name)
		}
	}
	for _, name := range names {
		for arm, a := range l.Arms {
			row, axis := results.Rescored{Arm: a.Name, Axis: name}, l.board.axis(name)
			var sums, counts [2]float64
			for i := arm; i < len(l.board.cells); i += l.board.arms {
				pair := [2]float64{math.NaN(), math.NaN()}
				if x := byAxis(before[l.board.key(i)])[name]; x != nil {
					pair[0] = *x
				}
				if axis >= 0 {
					pair[1] = l.board.value(i, axis)
				}
				for side, x := range pair {
					if !math.IsNaN(x) {
						sums[side], counts[side] = sums[side]+x, counts[side]+1
					}
				}
				if cmp.Compare(pair[0], pair[1]) != 0 {
					row.Changed++
				}
			}
			row.Old, row.New, row.Cells = conclude.Finite(sums[0]/counts[0]), conclude.Finite(sums[1]/counts[1]), int(max(counts[0], counts[1]))
			if incidental := cell.BuiltIn(name) || cell.Process(name); row.Cells > 0 && (row.Changed > 0 || !incidental) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

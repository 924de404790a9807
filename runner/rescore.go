package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// Rescore scores the plays of the run in a folder with the present axes of its
// spec, or of another if spec is not empty. It calls no arm, leaves that run and
// the ledger as they are, and writes a DIAGNOSTIC run beside it.
func Rescore(ctx context.Context, path, spec string, opt Options) (*Result, error) {
	s, old, l, err := reopen(path, spec, opt)
	if err != nil {
		return nil, err
	}
	defer s.Journal.Close()
	mark, err := s.Journal.Mark()
	if err != nil {
		return nil, err
	}
	if opt.Out != "" {
		l.Runs = disk.Abs(opt.Out)
	}
	if err := l.JudgeAnew(); err != nil {
		return nil, err
	}
	if l.diagnostic = true; !slices.Contains(l.inherited, "rescored") {
		l.inherited = append(l.inherited, "rescored")
	}
	l.dir = filepath.Join(l.Runs, filepath.Base(s.Dir)+"-rescored-"+seal.Hash(mark.Hash, l.Standard().ScenesHash(), l.Standard().Judge)[:8])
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
	if err == nil {
		err = l.label(ctx)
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
	if h, waiting := errors.AsType[*verdict.Hold](l.labelled()); waiting {
		rec.Warnings, rec.Next = append(rec.Warnings, h.Reason), h.Next
	}
	rec.Rescored, rec.Seals = l.sideBySide(old.Axes, before), old.Seals
	return l.write(l.dir, l.journal, rec)
}

// copyPlays puts the stored plays in the line's journal and on its board, and returns their old scores.
func (l *line) copyPlays(s *ledger.Kept) (before map[cell.Key][]cell.Score, err error) {
	if l.journal.Header == nil {
		header := *s.Journal.Header
		header.ID = "rescored-" + header.ID
		if err := errors.Join(l.MakeRuns(), l.journal.Begin(header, 0)); err != nil {
			return nil, err
		}
		for _, look := range s.Journal.Looks {
			if err := l.journal.AddLook(look); err != nil {
				return nil, err
			}
		}
	}
	before = map[cell.Key][]cell.Score{}
	finder := l.Finder()
	var gone, reworded int
	err = s.Journal.Each(func(play cell.Play, scores []cell.Score) error {
		id, asked, found := finder.Case(play)
		if play.CaseID = id; !found || before[play.Key] != nil {
			gone++
			return nil
		} else if !asked {
			reworded++
		}
		if before[play.Key] = append([]cell.Score{}, scores...); l.journal.Has(play.Key) {
			return nil
		}
		err := l.journal.AddPlay(play)
		for _, score := range scores {
			if label, _ := s.Journal.Label(play.Key, score.Axis); label.Label != "" && l.Judge != nil && label.Judge == l.Judge.Hash && err == nil {
				label.Calls, label.Usage = 0, chat.Usage{} // paid for in the other run
				err = l.journal.AddLabel(label)
			}
		}
		return err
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
	return before, l.layStored()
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

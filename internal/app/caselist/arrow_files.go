package caselist

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
)

const restoreHint = "delete it if it is there, and run the command that made the run again, which rewrites it"

// Files are those in a run's folder that a table is read from.
var Files = []string{store.CellsFile, store.ScoresFile, store.EventsFile}

// arrowFiles is the source of a run that has ended.
type arrowFiles struct{ dir string }

// A rowReader prepares to visit the rows of one batch.
type rowReader func(arrowfile.Batch, visitor) func(key results.Key, row int)

func (a arrowFiles) each(only []Case, v visitor) error {
	files := []struct {
		name   string
		wanted bool
		rows   rowReader
	}{
		{store.CellsFile, v.cell != nil, cellRows},
		{store.ScoresFile, v.score != nil, scoreRows},
		{store.EventsFile, v.event != nil, eventRows},
	}
	for _, f := range files {
		if !f.wanted {
			continue
		}
		file, err := arrowfile.Open(filepath.Join(a.dir, f.name), results.Format, restoreHint)
		if err != nil {
			return err
		}
		s := scan{file: file, rows: f.rows, visitor: v}
		if only == nil {
			err = file.VisitAll(func(b arrowfile.Batch) error { return s.visit(b, nil) })
		} else {
			err = s.seek(only, 0, file.Batches())
		}
		file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// A scan is one pass over one file.
type scan struct {
	file    *arrowfile.File
	rows    rowReader
	visitor visitor
	last    Case
}

// seek visits some cases in the batches from low up to high. The files are sorted, so it halves its way to them.
func (s *scan) seek(cases []Case, low, high int) error {
	if len(cases) == 0 || low == high {
		return nil
	}
	middle := (low + high) / 2
	var batch arrowfile.Batch
	var first, last Case
	err := s.file.Visit(middle, func(b arrowfile.Batch) error {
		keyAt := keysOf(b)
		batch, first, last = b, CaseOf(keyAt(0)), CaseOf(keyAt(b.Len()-1))
		return nil
	})
	if err != nil {
		return err
	}
	// A case at either end of the batch may have more rows in the batch beside it.
	before, hasFirst := slices.BinarySearchFunc(cases, first, compareStored)
	if hasFirst {
		before++
	}
	if err := s.seek(cases[:before], low, middle); err != nil {
		return err
	}
	if err := s.file.Revisit(batch, func(b arrowfile.Batch) error { return s.visit(b, cases) }); err != nil {
		return err
	}
	after, _ := slices.BinarySearchFunc(cases, last, compareStored)
	return s.seek(cases[after:], middle+1, high)
}

// visit takes the rows of some cases, or all the rows if only is nil.
func (s *scan) visit(b arrowfile.Batch, only []Case) error {
	keyAt, visitRow := keysOf(b), s.rows(b, s.visitor)
	wanted := true
	for row := range b.Len() {
		key := keyAt(row)
		if c := CaseOf(key); row == 0 || c != s.last {
			if compareStored(c, s.last) < 0 {
				return errors.New("its rows are out of order")
			}
			s.last = c
			if only != nil {
				_, wanted = slices.BinarySearchFunc(only, c, compareStored)
			}
		}
		if wanted {
			visitRow(key, row)
		}
	}
	return nil
}

func keysOf(b arrowfile.Batch) func(row int) results.Key {
	arm, scene, id, seed := b.Words("arm"), b.Words("scene"), b.Words("case_id"), b.Wholes("seed")
	return func(row int) results.Key {
		return results.Key{Arm: arm(row), Scene: scene(row), CaseID: id(row), Seed: seed(row)}
	}
}

func cellRows(b arrowfile.Batch, v visitor) func(results.Key, int) {
	status, text, reason, images := b.Words("status"), b.Words("text"), b.Words("reason"), b.Lists("images")
	var at int
	c := storedCell{images: func() []string { return images(at) }}
	return func(key results.Key, row int) {
		at = row
		c.status, c.text, c.reason = results.Status(status(row)), text(row), reason(row)
		v.cell(key, &c)
	}
}

func scoreRows(b arrowfile.Batch, v visitor) func(results.Key, int) {
	axis, label, reason := b.Words("axis"), b.Words("label"), b.Words("reason")
	value, stamps := b.Numbers("value"), b.Lists("stamps")
	var at int
	s := storedScore{stamps: func() []string { return stamps(at) }}
	return func(key results.Key, row int) {
		at = row
		s.axis, s.label, s.reason = axis(row), label(row), reason(row)
		s.value, s.known = value(row)
		v.score(key, &s)
	}
}

func eventRows(b arrowfile.Batch, v visitor) func(results.Key, int) {
	role, tool, content, seconds := b.Words("role"), b.Words("tool"), b.Words("content"), b.Numbers("seconds")
	var e storedEvent
	return func(key results.Key, row int) {
		e.role, e.tool, e.content = role(row), tool(row), content(row)
		_, e.timed = seconds(row)
		v.event(key, &e)
	}
}

package compare

import (
	"cmp"
	"crypto/rand"
	"errors"
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// write leaves the files of any other run, and the ids for a real test.
func (c *comparison) write(rec Record, test proposal, out string) (dir string, err error) {
	shop := workshop.Find(disk.Abs("."))
	runs := disk.Abs(cmp.Or(out, filepath.Join(shop, workshop.Runs)))
	if !disk.Exists(runs) {
		if err := disk.Write(filepath.Join(runs, ".gitignore"), []byte("*\n")); err != nil {
			return "", err
		}
	}
	dir = filepath.Join(runs, rec.Run)
	rec.Dir = disk.Rel(shop, dir)
	rec.Workshop = disk.Rel(dir, shop)
	rec.Ledger = disk.Rel(dir, filepath.Join(shop, workshop.Ledger))
	journal, err := results.OpenJournal(dir)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, journal.Close()) }()
	// The record is written last, so a journal that has one is whole.
	if earlier, absent := results.ReadRecord(dir); absent == nil && journal.Header != nil {
		rec.Date = earlier.Date
	} else {
		rec.Date = time.Now().UTC().Truncate(time.Millisecond)
		if err := c.fill(journal, rec.Record); err != nil {
			return "", err
		}
	}
	if err := test.writeIDs(dir); err != nil {
		return "", err
	}
	// The journal has the scores now, and their memory makes room for the cases' rows.
	for _, a := range c.arms {
		for played := range a.paired() {
			played.Reported = nil
		}
	}
	if err := store.WriteCases(dir, rec.Run, journal, c.caseRows()); err != nil {
		return "", err
	}
	if err := results.Write(dir, journal, rec.Record); err != nil {
		return "", err
	}
	return dir, disk.WriteJSON(filepath.Join(dir, "record.json"), rec)
}

// fill adds every cell. The journal ignores one that it has from a try that was cut off.
func (c *comparison) fill(journal *results.Journal, rec *results.Record) error {
	if journal.Header == nil {
		header := results.Header{ID: rand.Text()}
		for _, a := range c.arms {
			header.Arms = append(header.Arms, a.stored(rec))
		}
		if err := journal.Begin(header, rec.Cells.Planned); err != nil {
			return err
		}
	}
	for i := range c.cases {
		for _, a := range c.arms {
			for _, played := range a.byCase[i] {
				if err := journal.Add(c.entry(played)); err != nil {
					return err
				}
			}
		}
	}
	if err := journal.End(rec.Verdict); err != nil {
		return err
	}
	_, err := journal.Mark()
	return err
}

func (c *comparison) entry(played recorded.Cell) results.Entry {
	play := played.Play
	play.Usage = play.Plus(played.Unscored)
	scores := make([]cell.Score, len(c.axes))
	for i, axis := range c.axes {
		scores[i].Axis = axis.Name
		if x, has := play.Reported[axis.Name]; has {
			scores[i].Value = &x
		} else {
			scores[i].Why = cmp.Or(play.Reason, "the source has no score for it")
		}
	}
	return results.Prepare(play, scores)
}

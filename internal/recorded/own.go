package recorded

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

const (
	scoresFile = "scores.arrow"
	recordFile = "record.json"
)

// ruleStamps qualify a run's decision, and not its scores.
var ruleStamps = []string{"typical", "worse_within_margin", "attempt", "signed"}

func isOwn(f *file) bool {
	return f.container == arrowed || f.alone && f.has("format", "run", "verdict", "rules")
}

func readOwn(r *reading) error {
	dir, path := filepath.Dir(r.path), r.path
	rec := &results.Record{}
	if r.container == "" {
		if err := disk.ReadJSON(r.path, results.Format, rec); err != nil {
			return err
		}
		path = filepath.Join(dir, scoresFile)
	} else if beside, err := results.ReadRecord(dir); err == nil {
		rec = beside
	}
	rows, err := readScores(path)
	if err != nil || len(rows) == 0 {
		return err
	}
	arms := map[string][]scoreRow{}
	for _, row := range rows {
		arms[row.Arm] = append(arms[row.Arm], row)
	}
	arm, err := r.arm(slices.Sorted(maps.Keys(arms)))
	if err != nil {
		return err
	}
	for _, stamp := range rows[0].stamps {
		if name, _, _ := strings.Cut(stamp, "="); !slices.Contains(ruleStamps, name) {
			r.stamp(stamp)
		}
	}
	if rec.Run == rows[0].run { // else it is another run's record
		r.ownRecord(dir, rec, arm)
	}
	return r.ownCells(text.Path(path), arms[arm])
}

func (r *reading) ownRecord(dir string, rec *results.Record, arm string) {
	r.Test, r.Model = rec.Hashes["scenes"], strings.Join(rec.Served[arm], ", ")
	for _, axis := range rec.Axes {
		r.axes[axis.Name] = axis
	}
	if played := rec.Cells.Done + rec.Cells.Failed; rec.Verdict.Held() && played < rec.Cells.Planned {
		r.cutShort(played, rec.Cells.Planned)
	}
	// A run of recorded arms began later than its results did.
	if !slices.Contains(rec.Stamps, "recorded") {
		r.Started = ownStart(dir, rec)
	}
}

func (r *reading) ownCells(place string, rows []scoreRow) error {
	names := map[string]bool{}
	for _, row := range rows {
		names[row.axis] = true
	}
	axes, err := r.scorers(slices.Sorted(maps.Keys(names)))
	if err != nil {
		return err
	}
	cells := map[cell.Key]*Cell{}
	for _, row := range rows {
		if row.Arm = ""; cells[row.Key] == nil {
			cells[row.Key] = new(newCell(row.CaseID, row.Seed))
			cells[row.Key].Scene = row.Scene
		}
		c := cells[row.Key]
		if _, twice := c.Reported[row.axis]; twice {
			return fault.At(place, "case %q appears twice on one seed", c.CaseID).Hint("give one run's scores, not several stacked")
		}
		if row.value != nil && slices.Contains(axes, row.axis) {
			c.Reported[row.axis] = *row.value
		}
		if _, known := r.axes[row.axis]; !known {
			r.axes[row.axis] = verdict.Axis{Kind: row.kind}
		}
	}
	for _, c := range cells {
		if err := r.add(place, *c); err != nil {
			return err
		}
	}
	return nil
}

// ownStart is when the ledger first heard of the run's journal.
func ownStart(dir string, rec *results.Record) time.Time {
	journal, err := os.Open(filepath.Join(dir, "journal.jsonl"))
	if err != nil {
		return time.Time{}
	}
	defer journal.Close()
	var first struct{ Header results.Header }
	if json.NewDecoder(journal).Decode(&first) != nil {
		return time.Time{}
	}
	book, err := ledger.Read(filepath.Join(dir, filepath.FromSlash(rec.Ledger)))
	if err != nil || book.StartOf(first.Header.ID) == nil {
		return time.Time{}
	}
	// Its results date from the first time that a candidate played these cases, or a rerun would make them new.
	own := book.StartOf(first.Header.ID)
	for _, s := range book.Starts {
		if s.Kind == ledger.Run && len(s.Candidates) > 0 && s.Date.Before(own.Date) && own.Inputs.HasAny(s.Inputs) {
			return s.Date
		}
	}
	return own.Date
}

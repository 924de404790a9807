package recorded

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
)

// ownFormat is a run of masterwork's, named by its record or by its scores.
var ownFormat = format{
	name: "masterwork", holds: isOwn, read: readOwn,
	ownsFolders: true, isPart: isOwnPart, isLog: isOwnJournal,
}

const (
	scoresFile  = "scores.arrow"
	cellsFile   = "cells.arrow"
	recordFile  = "record.json"
	journalFile = "journal.jsonl"
)

func isOwn(f *file) bool {
	return f.container == arrowed || f.alone && f.has("format", "run", "verdict", "rules")
}

func besideRecord(path string) bool {
	return disk.Exists(filepath.Join(filepath.Dir(path), recordFile))
}

func isOwnPart(f *file) bool {
	return f.container != "" && (filepath.Base(f.path) != scoresFile || besideRecord(f.path))
}

func isOwnJournal(path string) bool {
	if filepath.Base(path) != journalFile {
		return false
	}
	record, err := open(filepath.Join(filepath.Dir(path), recordFile), Select{})
	return err == nil && isOwn(record)
}

func readOwn(r *reading) error {
	path, rec, err := ownFiles(r)
	if err != nil {
		return err
	}
	scores, err := surveyScores(path)
	if err != nil || len(scores.arms) == 0 {
		return err
	}
	arm, err := r.arm(slices.Sorted(maps.Keys(scores.arms)))
	if err != nil {
		return err
	}
	if rec != nil {
		rec = ownRecord(r, rec, scores, arm)
	}
	ownStamps(r, scores.arms[arm].stamps)
	r.ownPlays = &ownPlays{dir: filepath.Dir(path), run: scores.run, arm: arm}
	// The columns come first: reading them makes garbage, which would add to the peak of a large run's cells.
	columns, err := ownColumns(r, filepath.Dir(path), scores.run)
	if err != nil {
		return err
	}
	if err := ownCells(r, scores, arm, mayHaveRedraws(rec, scores, arm)); err != nil {
		return err
	}
	for i := range r.Cells {
		c := &r.Cells[i]
		c.Columns = columns[[2]string{c.Scene, c.CaseID}]
	}
	return nil
}

// ownFiles returns the path of the scores, and the record that lies beside them, or nil.
func ownFiles(r *reading) (scores string, rec *results.Record, err error) {
	dir := filepath.Dir(r.path)
	if r.container == "" {
		rec = &results.Record{}
		return filepath.Join(dir, scoresFile), rec, disk.ReadJSON(r.path, results.Format, rec)
	}
	if beside, absent := results.ReadRecord(dir); absent == nil {
		rec = beside
	}
	return r.path, rec, nil
}

// ruleStamps qualify a run's decision, and not its scores.
var ruleStamps = []string{
	stamp.Typical, stamp.WorseWithinMargin, stamp.Attempt, stamp.Revised, stamp.Signed, stamp.Audited,
}

// ownStamps keeps those of a run's stamps that bear on its scores.
func ownStamps(r *reading, stamps []string) {
	for _, s := range stamps {
		if !slices.Contains(ruleStamps, stamp.Name(s)) {
			r.stamp(s)
		}
	}
}

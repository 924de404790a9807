package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Write puts a run's record in dir, with the four Arrow files that derive from it and the journal,
// unless they are there already. The journal is nil for a run that was held before its grid.
func Write(dir string, j *Journal, record *Record) error {
	if record == nil {
		return noRecord(dir)
	}
	data, err := disk.JSON(record)
	if err != nil || written(dir, data) {
		return err
	}
	if err := writeCells(dir, j, record, nil); err != nil {
		return err
	}
	if err := writeVerdict(dir, record); err != nil {
		return err
	}
	// The record goes last: while it is not the new one, the files are written again.
	return disk.Write(filepath.Join(dir, recordFile), data)
}

func noRecord(path string) error {
	return fault.At(text.Path(path), "no record was given").Hint("give the run's record, which ReadRecord reads")
}

// writeCells opens the files that are keyed by cell one inside another, so that
// the journal is read once for all. adds belong to those that are open.
func writeCells(dir string, j *Journal, record *Record, adds []addRow) error {
	if len(adds) == len(cellFiles) {
		return eachRow(j, record, cellFiles, adds)
	}
	file := cellFiles[len(adds)]
	path := filepath.Join(dir, file.name)
	// An inner error names its own file, so it is given as it is.
	var inner error
	err := arrowfile.Write(path, Format, file.columns, nil, func(add addRow) error {
		addHere := func(row *cellRow) error {
			if err := add(row); err != nil {
				return disk.Unwritable(path, err)
			}
			return nil
		}
		inner = writeCells(dir, j, record, append(adds, addHere))
		return inner
	})
	return cmp.Or(inner, err)
}

func writeVerdict(dir string, record *Record) error {
	path := filepath.Join(dir, verdictFile)
	return arrowfile.Write(path, Format, verdictColumns, nil, func(add func(*Row) error) error {
		for i := range record.Rules {
			if err := add(&record.Rules[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// written reports whether dir holds this record and every Arrow file.
func written(dir string, record []byte) bool {
	for _, file := range cellFiles {
		if !disk.Exists(filepath.Join(dir, file.name)) {
			return false
		}
	}
	stored, err := os.ReadFile(filepath.Join(dir, recordFile))
	return err == nil && sameRecord(stored, record) && disk.Exists(filepath.Join(dir, verdictFile))
}

// sameRecord also holds for an earlier version's record, which lacks the fields that are null today.
func sameRecord(stored, record json.RawMessage) bool {
	return bytes.Equal(stored, record) || json.Valid(stored) && len(differ.Values(stored, record)) == 0
}

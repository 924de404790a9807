package results

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/specs"
)

const verdictFile = "verdict.arrow"

// A cellFile is one of the three files that are keyed by cell.
type cellFile struct {
	name    string
	columns []arrowfile.Column[cellRow]
	// rows makes the file's rows of one cell, by changing row before each add.
	rows func(row *cellRow, scores []Score, add addRow) error
}

type addRow = func(*cellRow) error

var (
	scoresFile = cellFile{"scores.arrow", scoreColumns, scoreRows}
	cellFiles  = []cellFile{
		scoresFile,
		{"cells.arrow", cellColumns, oneRow},
		{"events.arrow", eventColumns, eventRows},
	}
)

// A cellRow is a row of any of those files.
type cellRow struct {
	record *Record
	stamps *cellStamps
	play   *Play
	score  Score
	kind   string // of the score's axis
	step   int
	event  Event
}

func (r *cellRow) name() string {
	switch {
	case r.score.Axis != "":
		return fmt.Sprintf("%s, axis %s", r.play.Key, r.score.Axis)
	case r.event != Event{}:
		return fmt.Sprintf("%s, step %d", r.play.Key, r.step)
	}
	return r.play.String()
}

// eachRow gives every row of each file to the add at the same index. It reads the journal once for all.
// The journal is nil for a run that was held before its grid.
func eachRow(j *Journal, record *Record, files []cellFile, adds []addRow) error {
	if j == nil {
		return nil
	}
	stamps := ownStamps(j, record)
	var current Play
	var row cellRow
	pastStop := PastStop(j)
	return j.Each(func(play Play, scores []Score) error {
		if pastStop[play.Key] {
			return nil
		}
		current = play
		for i, file := range files {
			row = cellRow{record: record, stamps: stamps, play: &current}
			if err := file.rows(&row, scores, adds[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func oneRow(row *cellRow, _ []Score, add addRow) error { return add(row) }

func scoreRows(row *cellRow, scores []Score, add addRow) error {
	armFailed := row.play.Status == Failed && !row.play.Broken
	storedUnderGate := armFailed && row.play.Receipt.Reused() && row.record.Hashes["lock"] != ""
	spared := storedUnderGate || row.record.LateOnFailure && row.play.Arm == specs.Incumbent
	failsAsWorst := row.record.Exceptions.OnFailure == "worst" && !spared
	for _, score := range scores {
		row.score = score
		for i := range row.record.Axes {
			axis := &row.record.Axes[i]
			if axis.Name != score.Axis {
				continue
			}
			row.kind = axis.Kind
			if failsAsWorst && (armFailed || score.TimedOut) && !axis.Unbounded() {
				row.score.Value = new(axis.Worst())
			}
		}
		if err := add(row); err != nil {
			return err
		}
	}
	return nil
}

func eventRows(row *cellRow, _ []Score, add addRow) error {
	for step, event := range row.play.Transcript() {
		row.step = step
		row.event = event
		if err := add(row); err != nil {
			return err
		}
	}
	return nil
}

package results

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/verdict"
)

var verdictColumns = []arrowfile.Column[Row]{
	arrowfile.Words("run", func(r *Row) string { return r.Run }),
	arrowfile.Words("verdict", func(r *Row) string { return string(r.Verdict) }),
	arrowfile.Stamps(func(r *Row) []string { return r.Stamps }),
	arrowfile.MaybeWords("arm", func(r *Row) string { return r.Arm }),
	arrowfile.MaybeWords("rule", func(r *Row) string { return r.Rule }),
	arrowfile.MaybeWords("axis", func(r *Row) string { return r.Axis }),
	arrowfile.MaybeWords("outcome", func(r *Row) verdict.Verdict { return r.Outcome }),
	arrowfile.Number("candidate", func(r *Row) *float64 { return r.Candidate }),
	arrowfile.Number("incumbent", func(r *Row) *float64 { return r.Incumbent }),
	arrowfile.Number("estimate", func(r *Row) *float64 { return r.Estimate }),
	arrowfile.Number("low", func(r *Row) *float64 { return r.Low }),
	arrowfile.Number("high", func(r *Row) *float64 { return r.High }),
	arrowfile.Number("band", func(r *Row) *float64 { return r.Band }),
	arrowfile.Number("threshold", func(r *Row) *float64 { return r.Threshold }),
	arrowfile.MaybeWhole("units", func(r *Row) int { return r.Units }),
	arrowfile.MaybeWhole("needed", func(r *Row) int { return r.Needed }),
	arrowfile.MaybeWhole("needed_if_unchanged", func(r *Row) int { return r.NeededIfUnchanged }),
	arrowfile.MaybeWords("arm_verdict", func(r *Row) verdict.Verdict { return r.ArmVerdict }),
	arrowfile.MaybeWords("kind", func(r *Row) string { return r.Kind }),
	arrowfile.MaybeWords("test", func(r *Row) verdict.Test { return r.Test }),
	arrowfile.MaybeWords("scale", func(r *Row) string { return r.Scale }),
	arrowfile.MaybeWords("question", func(r *Row) string { return r.Question }),
	arrowfile.Number("p_accept", func(r *Row) *float64 { return r.PAccept }),
	arrowfile.Flag("worse", func(r *Row) bool { return r.Worse }),
	arrowfile.Number("candidate_total", func(r *Row) *float64 { return r.CandidateTotal }),
	arrowfile.Number("incumbent_total", func(r *Row) *float64 { return r.IncumbentTotal }),
	arrowfile.MaybeWhole("look", func(r *Row) int { return r.Look }),
	arrowfile.MaybeWhole("looks", func(r *Row) int { return r.Looks }),
}

// A cellRow is a row of any of the three files that are keyed by cell.
type cellRow struct {
	record *Record
	play   cell.Play
	score  cell.Score
	kind   string
	step   int
	event  cell.Event
}

func keyed(more ...arrowfile.Column[cellRow]) []arrowfile.Column[cellRow] {
	return slices.Concat([]arrowfile.Column[cellRow]{
		arrowfile.Words("run", func(r *cellRow) string { return r.record.Run }),
		arrowfile.Words("arm", func(r *cellRow) string { return r.play.Arm }),
		arrowfile.Words("scene", func(r *cellRow) string { return r.play.Scene }),
		arrowfile.Words("case_id", func(r *cellRow) string { return r.play.CaseID }),
		arrowfile.Whole("seed", func(r *cellRow) int { return r.play.Seed }),
	}, more, []arrowfile.Column[cellRow]{arrowfile.Stamps(func(r *cellRow) []string {
		if r.kind == "" {
			return r.record.Stamps
		}
		return cell.StampsOn(r.kind, r.record.Stamps)
	})})
}

var scoreColumns = keyed(
	arrowfile.Words("axis", func(r *cellRow) string { return r.score.Axis }),
	arrowfile.Words("kind", func(r *cellRow) string { return r.kind }),
	arrowfile.Number("value", func(r *cellRow) *float64 { return r.score.Value }),
	arrowfile.MaybeWords("label", func(r *cellRow) string { return r.score.Label }),
	arrowfile.MaybeWords("reason", func(r *cellRow) string { return r.score.Why }),
	arrowfile.Words("verdict", func(r *cellRow) string { return string(r.record.Verdict) }),
)

var cellColumns = keyed(
	arrowfile.Words("status", func(r *cellRow) string { return string(r.play.Status) }),
	arrowfile.MaybeWords("reason", func(r *cellRow) string { return r.play.Reason }),
	arrowfile.WordsIf("text", func(r *cellRow) (string, bool) { return r.play.Text, r.play.Status == cell.Done }),
	arrowfile.Number("tokens", func(r *cellRow) *float64 { return r.play.Tokens }),
	arrowfile.Number("cost", func(r *cellRow) *float64 { return r.play.Cost }),
	arrowfile.Number("seconds", func(r *cellRow) *float64 {
		if r.play.Status == cell.Lost || r.play.Seconds == 0 && slices.Contains(r.record.Stamps, "recorded") {
			return nil
		}
		return &r.play.Seconds
	}),
	arrowfile.MaybeWords("changes", func(r *cellRow) string { return r.play.Changes }),
)

var eventColumns = keyed(
	arrowfile.Whole("step", func(r *cellRow) int { return r.step }),
	arrowfile.Words("role", func(r *cellRow) string { return r.event.Role }),
	arrowfile.Words("type", func(r *cellRow) string { return r.event.Type }),
	arrowfile.MaybeWords("tool", func(r *cellRow) string { return r.event.Tool }),
	arrowfile.Words("content", func(r *cellRow) string { return r.event.Content }),
	arrowfile.Number("tokens", func(r *cellRow) *float64 { return r.event.Tokens }),
	arrowfile.Number("seconds", func(r *cellRow) *float64 { return r.event.Seconds }),
)

type addCell = func(*cellRow) error

// A cellFile says how many rows a file makes of a cell.
type cellFile struct {
	name    string
	columns []arrowfile.Column[cellRow]
	rows    func(row *cellRow, scores []cell.Score, add addCell) error
}

func (f cellFile) fill(j *Journal, record *Record) func(addCell) error {
	return func(add addCell) error {
		return j.Each(func(play cell.Play, scores []cell.Score) error {
			return f.rows(&cellRow{record: record, play: play}, scores, add)
		})
	}
}

var cellFiles = []cellFile{
	{"scores.arrow", scoreColumns, scoreRows},
	{"cells.arrow", cellColumns, func(row *cellRow, _ []cell.Score, add addCell) error { return add(row) }},
	{"events.arrow", eventColumns, eventRows},
}

const verdictFile = "verdict.arrow"

func scoreRows(row *cellRow, scores []cell.Score, add addCell) error {
	for _, row.score = range scores {
		for _, axis := range row.record.Axes {
			if axis.Name != row.score.Axis {
				continue
			}
			row.kind = axis.Kind
			if row.play.Status == cell.Failed && !row.play.Broken && row.record.Exceptions.OnFailure == "worst" && !axis.Unbounded() {
				row.score.Value = new(axis.Worst())
			}
		}
		if err := add(row); err != nil {
			return err
		}
	}
	return nil
}

func eventRows(row *cellRow, _ []cell.Score, add addCell) error {
	for row.step, row.event = range row.play.Transcript() {
		if err := add(row); err != nil {
			return err
		}
	}
	return nil
}

// Write puts a run's four Arrow files and its record in dir, unless they are
// there already. The journal is nil for a run that was held before its grid.
func Write(dir string, j *Journal, record *Record) error {
	data, err := disk.JSON(record)
	if err != nil || written(dir, data) {
		return err
	}
	if err := writeCells(dir, j, record, nil); err != nil {
		return err
	}
	if err := writeTable(filepath.Join(dir, verdictFile), verdictColumns, nil, rowsOf(record.Rules)); err != nil {
		return err
	}
	// The record goes last: while it is not the new one, the files are written again.
	return disk.Write(filepath.Join(dir, recordFile), data)
}

// writeCells opens the files that are keyed by cell one inside another, so that
// the journal is read once for all. adds belong to those that are open.
func writeCells(dir string, j *Journal, record *Record, adds []addCell) error {
	if len(adds) < len(cellFiles) {
		var inner error
		file := cellFiles[len(adds)]
		err := writeTable(filepath.Join(dir, file.name), file.columns, nil, func(add addCell) error {
			inner = writeCells(dir, j, record, append(adds, add))
			return inner
		})
		return cmp.Or(inner, err)
	} else if j == nil {
		return nil
	}
	var row cellRow
	return j.Each(func(play cell.Play, scores []cell.Score) error {
		for i, file := range cellFiles {
			row = cellRow{record: record, play: play}
			if err := file.rows(&row, scores, adds[i]); err != nil {
				return disk.Unwritable(filepath.Join(dir, file.name), err)
			}
		}
		return nil
	})
}

func written(dir string, record []byte) bool {
	for _, file := range cellFiles {
		if !disk.Exists(filepath.Join(dir, file.name)) {
			return false
		}
	}
	stored, err := os.ReadFile(filepath.Join(dir, recordFile))
	return err == nil && bytes.Equal(stored, record) && disk.Exists(filepath.Join(dir, verdictFile))
}

func rowsOf[T any](rows []T) func(add func(*T) error) error {
	return func(add func(*T) error) error {
		for i := range rows {
			if err := add(&rows[i]); err != nil {
				return err
			}
		}
		return nil
	}
}

// writeTable streams the rows that fill gives into an Arrow IPC file.
func writeTable[T any](path string, columns []arrowfile.Column[T], meta map[string]string, fill func(add func(*T) error) error) error {
	return arrowfile.Write(path, Format, columns, meta, fill)
}

package results

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/text"
)

// Check tells altered of each way in which the Arrow files in dir are not what
// [Write] makes of the journal and the record.
func Check(dir string, j *Journal, record *Record, altered func(string)) {
	for _, file := range cellFiles {
		checkTable(dir, file.name, "the journal", file.columns, file.fill(j, record), altered, func(r *cellRow) string {
			switch {
			case r.score.Axis != "":
				return fmt.Sprintf("%s, axis %s", r.play.Key, r.score.Axis)
			case r.event != cell.Event{}:
				return fmt.Sprintf("%s, step %d", r.play.Key, r.step)
			}
			return r.play.String()
		})
	}
	checkTable(dir, verdictFile, "the ledger", verdictColumns, rowsOf(record.Rules), altered, func(r *Row) string {
		return fmt.Sprintf("%s on %s", r.Arm, cmp.Or(r.Rule, r.Axis))
	})
}

var errEnough = errors.New("enough")

func checkTable[T any](dir, file, truth string, columns []arrowfile.Column[T], fill func(func(*T) error) error, altered func(string), name func(*T) string) {
	var unread error
	next, stop := iter.Pull(func(yield func(*T) bool) {
		unread = fill(func(row *T) error {
			if !yield(row) {
				return errEnough
			}
			return nil
		})
	})
	defer stop()
	extra := 0
	_, err := arrowfile.Each(filepath.Join(dir, file), Format, "restore it", func(found arrowfile.Row) {
		row, more := next()
		if !more {
			extra++
			return
		}
		expected := map[string]any{}
		for _, c := range columns {
			expected[c.Field.Name] = c.Value(row)
		}
		for _, d := range differ.Values(found.Values(), expected) {
			altered(fmt.Sprintf("%s: %s: %s is %s, and %s has %s", file, name(row), d.Field, d.Found, truth, d.Expected))
		}
	})
	switch row, more := next(); {
	case err != nil || unread != nil:
		cause, _, _ := strings.Cut(cmp.Or(err, unread).Error(), "\n")
		altered(cause)
	case more:
		altered(fmt.Sprintf("%s: it ends before %s, which %s has", file, name(row), truth))
	case extra > 0:
		altered(fmt.Sprintf("%s: it has %s more than %s", file, text.Count(extra, "row"), truth))
	}
}

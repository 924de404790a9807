package results

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Check tells altered of each way in which the Arrow files in dir are not what
// [Write] makes of the journal and the record.
func Check(dir string, j *Journal, record *Record, altered func(string)) {
	if err := CheckContext(context.Background(), dir, j, record, altered); err != nil {
		altered(fault.FirstLine(err))
	}
}

// CheckContext is [Check] that can be stopped. If it returns an error, such as
// the context's, the files have not been checked to their end.
func CheckContext(ctx context.Context, dir string, j *Journal, record *Record, altered func(string)) error {
	if record == nil {
		return noRecord(dir)
	}
	// One reading of the journal clears every sound file. Each other file then gets a
	// reading of its own, so that its findings come together and none is held in memory.
	for _, file := range checkCells(ctx, dir, j, record, cellFiles, nil) {
		checkCells(ctx, dir, j, record, []cellFile{file}, altered)
	}
	checkVerdict(ctx, dir, record, altered)
	return ctx.Err()
}

// checkCells returns those of the files that were altered. If tell is not nil, it hears how.
func checkCells(
	ctx context.Context, dir string, j *Journal, record *Record, files []cellFile, tell func(string),
) (altered []cellFile) {
	var checks []*fileCheck[cellRow]
	var adds []addRow
	for _, file := range files {
		stored := compareFile(dir, file.name, file.columns)
		defer stored.Close()
		style := &stampStyle{stored: stored, every: everyStamp(record)}
		check := &fileCheck[cellRow]{
			file:        file.name,
			truth:       "the journal",
			stored:      stored,
			differences: style.differences,
			rowName:     (*cellRow).name,
			tell:        tell,
		}
		checks = append(checks, check)
		adds = append(adds, func(row *cellRow) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			check.expect(row)
			return nil
		})
	}
	unread := eachRow(j, record, files, adds)
	for i, check := range checks {
		check.finish(ctx, unread)
		if check.altered && ctx.Err() == nil {
			altered = append(altered, files[i])
		}
	}
	return altered
}

func checkVerdict(ctx context.Context, dir string, record *Record, tell func(string)) {
	stored := compareFile(dir, verdictFile, verdictColumns)
	defer stored.Close()
	check := fileCheck[Row]{
		file:        verdictFile,
		truth:       "the ledger",
		stored:      stored,
		differences: stored.Differences,
		rowName:     func(r *Row) string { return fmt.Sprintf("%s on %s", r.Arm, cmp.Or(r.Rule, r.Axis)) },
		tell:        tell,
	}
	for i := 0; i < len(record.Rules) && ctx.Err() == nil; i++ {
		check.expect(&record.Rules[i])
	}
	check.finish(ctx, nil)
}

func compareFile[T any](dir, file string, columns []arrowfile.Column[T]) *arrowfile.Comparer[T] {
	return arrowfile.Compare(filepath.Join(dir, file), Format, "restore it", columns)
}

// A fileCheck words the ways in which one file is not the rows that it is told to expect.
type fileCheck[T any] struct {
	file        string
	truth       string // where the expected rows come from
	stored      *arrowfile.Comparer[T]
	differences func(expected *T) []differ.Difference
	rowName     func(*T) string
	tell        func(string) // nil if the first finding is enough

	altered      bool
	firstMissing string // the name of the first row that the file lacks
}

func (c *fileCheck[T]) expect(row *T) {
	if c.firstMissing != "" || c.hasEnough() {
		return
	}
	if !c.stored.Next() {
		c.firstMissing = c.rowName(row)
		return
	}
	for _, d := range c.differences(row) {
		c.foundInFile("%s: %s is %s, and %s has %s", c.rowName(row), d.Field, d.Found, c.truth, d.Expected)
	}
}

// finish is called after the last expected row. unread is the error that cut those rows short, if one did.
func (c *fileCheck[T]) finish(ctx context.Context, unread error) {
	if c.hasEnough() {
		return
	}
	extra := 0
	for ctx.Err() == nil && c.stored.Next() {
		extra++
	}
	switch {
	case ctx.Err() != nil:
		// The rows that were not reached are not known to be wrong.
	case c.stored.Err() != nil:
		c.found(fault.FirstLine(c.stored.Err()))
	case c.firstMissing != "":
		c.foundInFile("it ends before %s, which %s has", c.firstMissing, c.truth)
	case unread != nil:
		c.found(fault.FirstLine(unread))
	case extra > 0:
		c.foundInFile("it has %s more than %s", text.Count(extra, "row"), c.truth)
	}
}

func (c *fileCheck[T]) hasEnough() bool { return c.altered && c.tell == nil }

func (c *fileCheck[T]) found(finding string) {
	c.altered = true
	if c.tell != nil {
		c.tell(finding)
	}
}

func (c *fileCheck[T]) foundInFile(format string, args ...any) {
	c.found(c.file + ": " + fmt.Sprintf(format, args...))
}

// A stampStyle learns whether a file's cells carry their own arm's stamps, or every arm's as the first
// release wrote them. The first row that fits only one of the two settles it for the whole file,
// so that a stamp which was taken out of some rows is still found.
type stampStyle struct {
	stored  *arrowfile.Comparer[cellRow]
	every   *cellStamps
	settled *cellStamps
}

func (s *stampStyle) differences(row *cellRow) []differ.Difference {
	if s.settled != nil {
		return s.differencesWith(s.settled, row)
	}
	own := row.stamps
	if slices.Equal(own.on(row.play.Arm, row.kind), s.every.on(row.play.Arm, row.kind)) {
		return s.stored.Differences(row)
	}
	for _, stamps := range []*cellStamps{own, s.every} {
		found := s.differencesWith(stamps, row)
		if !slices.ContainsFunc(found, aboutStamps) {
			s.settled = stamps
			return found
		}
	}
	return s.stored.Differences(row)
}

func (s *stampStyle) differencesWith(stamps *cellStamps, row *cellRow) []differ.Difference {
	own := row.stamps
	row.stamps = stamps
	found := s.stored.Differences(row)
	row.stamps = own
	return found
}

func aboutStamps(d differ.Difference) bool { return strings.HasPrefix(d.Field, "stamps") }

package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"
	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

const format = 1

// The ending of an entry's file name says what kind of entry it is.
const (
	startEnding     = ".start.json"
	endEnding       = ".end.json"
	examEnding      = ".exam.json"
	proposalEnding  = ".proposal.json"
	searchEnding    = ".search.json"
	decisionEnding  = ".decision.json"
	amendmentEnding = ".amendment.json"
	extensionEnding = ".extension.json"
	turnEnding      = ".turn.json"
)

const restoreIt = "restore it from git; entries are only ever added"

// Read loads a ledger, which need not exist yet. An entry that cannot be read
// is an error, since it may be the one that forbids a run.
func Read(dir string) (*Ledger, error) {
	l := &Ledger{Dir: dir}
	if err := l.Refresh(); err != nil {
		return nil, err
	}
	return l, nil
}

// Refresh reads the entries that others have added since the ledger was last read.
// An entry that has been removed since still counts. After an error the ledger is as it was.
func (l *Ledger) Refresh() error {
	names, err := list(l.Dir)
	if err != nil {
		return err
	}
	names = without(names, l.files)
	entries, err := readEntries(l.Dir, names)
	if err != nil {
		return err
	}
	l.files = append(l.files, names...)
	l.Starts = merge(l.Starts, entries, func(s *Start) time.Time { return s.Date })
	l.Ends = merge(l.Ends, entries, func(e *End) time.Time { return e.Record.Date })
	l.Exams = merge(l.Exams, entries, func(e *Exam) time.Time { return e.Date })
	l.Proposals = merge(l.Proposals, entries, func(p *Proposal) time.Time { return p.Date })
	l.Searches = merge(l.Searches, entries, func(s *Search) time.Time { return s.Date })
	l.Decisions = merge(l.Decisions, entries, func(d *Decision) time.Time { return d.Date })
	l.Amendments = merge(l.Amendments, entries, func(a *Amendment) time.Time { return a.Date })
	l.Extensions = merge(l.Extensions, entries, func(x *Extension) time.Time { return x.Date })
	l.Turns = merge(l.Turns, entries, func(t *Turn) time.Time { return t.Date })
	l.index = newIndex(l.Starts, l.Ends)
	return nil
}

// list returns the names in a ledger's folder, in order, without the hidden ones.
func list(dir string) (names []string, err error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.At(text.Path(dir), "cannot be read as the ledger: %v", errors.Unwrap(err)).
			Hint("it must be a folder")
	}
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), ".") {
			names = append(names, file.Name())
		}
	}
	return names, nil
}

// without takes the others out of names.
func without(names, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found
	})
}

// merge adds the entries of one kind to their list, which it puts in order of date.
func merge[T any](kept []*T, entries []any, date func(*T) time.Time) []*T {
	for _, entry := range entries {
		if e, ok := entry.(*T); ok {
			kept = append(kept, e)
		}
	}
	slices.SortStableFunc(kept, func(a, b *T) int { return date(a).Compare(date(b)) })
	return kept
}

// readEntries uses every core. Of several faults it returns that of the first name.
func readEntries(dir string, names []string) ([]any, error) {
	entries := make([]any, len(names))
	faults := make([]error, len(names))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		readers.Go(func() error {
			entries[i], faults[i] = readEntry(filepath.Join(dir, name))
			return nil
		})
	}
	_ = readers.Wait() // the errors are in faults
	return entries, cmp.Or(faults...)
}

// blankEntry returns an entry of the kind that a file holds, or nil if it holds none.
func blankEntry(path string) any {
	switch {
	case strings.HasSuffix(path, startEnding):
		return new(Start)
	case strings.HasSuffix(path, endEnding):
		return new(End)
	case strings.HasSuffix(path, examEnding):
		return new(Exam)
	case strings.HasSuffix(path, proposalEnding):
		return new(Proposal)
	case strings.HasSuffix(path, searchEnding):
		return new(Search)
	case strings.HasSuffix(path, decisionEnding):
		return new(Decision)
	case strings.HasSuffix(path, amendmentEnding):
		return new(Amendment)
	case strings.HasSuffix(path, extensionEnding):
		return new(Extension)
	case strings.HasSuffix(path, turnEnding):
		return new(Turn)
	}
	return nil
}

func readEntry(path string) (any, error) {
	entry := blankEntry(path)
	if entry == nil {
		return nil, nil
	}
	data, err := disk.ReadStored(path)
	if err != nil {
		return nil, err
	}
	if !knownFormat(data) || !namedFor(filepath.Base(path), data) || json.Unmarshal(data, entry) != nil {
		return nil, whyUnread(path)
	}
	if end, ok := entry.(*End); ok && end.Record == nil {
		return nil, fault.Altered(text.Path(path), "this ledger entry has no record").Hint(restoreIt)
	}
	return entry, nil
}

// knownFormat is false for anything that is not valid JSON, too.
func knownFormat(data []byte) bool {
	var head struct{ Format int }
	return json.Unmarshal(data, &head) == nil && head.Format >= 1 && head.Format <= format
}

// whyUnread tells a damaged or newer entry from one that was edited.
func whyUnread(path string) error {
	if err := disk.ReadJSON(path, format, new(any)); err != nil {
		return err
	}
	return fault.Altered(text.Path(path), "this ledger entry was edited or renamed").Hint(restoreIt)
}

// write saves an entry that has been added to one of the ledger's lists.
func write(l *Ledger, date time.Time, run, ending string, entry any) error {
	data, err := disk.JSON(entry)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s-%s-%s%s", date.UTC().Format("20060102T150405Z"), run, sum(data), ending)
	l.files = append(l.files, name)
	return disk.Write(filepath.Join(l.Dir, name), data)
}

// lastPath is that of the entry which was written last.
func lastPath(l *Ledger) string { return filepath.Join(l.Dir, l.files[len(l.files)-1]) }

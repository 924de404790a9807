// Package ledger remembers every run that started and how it ended, so that
// none can be rolled again. Each entry is a file of its own that is never
// edited, which lets branches merge.
package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
)

const (
	format      = 1
	startEnding = ".start.json"
	endEnding   = ".end.json"
	examEnding  = ".exam.json"

	proposalEnding = ".proposal.json"
	searchEnding   = ".search.json"
	decisionEnding = ".decision.json"
)

// Kinds of start.
const (
	Run   = "run"
	Pilot = "pilot"
	Try   = "try"
	// Develop is one arm of a search, on its development scenes.
	Develop = "develop"
)

// A Start is written when a run's first cell is done.
type Start struct {
	Format  int       `json:"format"`
	Date    time.Time `json:"date"`
	Kind    string    `json:"kind"`
	Run     string    `json:"run"`
	Journal string    `json:"journal,omitempty"` // the journal's own id
	Gate    string    `json:"gate,omitempty"`
	Lock    string    `json:"lock,omitempty"`
	// Incumbent and Candidates are the arms' hashes.
	Incumbent  string            `json:"incumbent"`
	Candidates []string          `json:"candidates"`
	Pieces     map[string]string `json:"pieces,omitempty"` // recipe -> hash of the text
	Inputs     Inputs            `json:"inputs"`
	First      Inputs            `json:"first,omitempty"` // those that --try would have played then
}

// An End is written for each ending of a run that started.
type End struct {
	Format  int             `json:"format"`
	Journal string          `json:"journal"`
	Number  int             `json:"number"` // among this journal's endings; clocks may disagree
	Mark    results.Mark    `json:"mark"`
	Record  *results.Record `json:"record"`
}

// A Ledger is a folder of entries, oldest first.
type Ledger struct {
	Dir    string
	Starts []*Start
	Ends   []*End
	Exams  []*Exam

	Proposals []*Proposal
	Searches  []*Search
	Decisions []*Decision
}

// Read loads a ledger, which need not exist yet. An entry that cannot be read
// is an error, since it may be the one that forbids a run.
func Read(dir string) (*Ledger, error) {
	l := &Ledger{Dir: dir}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.At(text.Path(dir), "cannot be read as the ledger: %v", errors.Unwrap(err)).Hint("it must be a folder")
	}
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		switch name := file.Name(); {
		case name[0] == '.':
		case strings.HasSuffix(name, startEnding):
			l.Starts, err = readEntry(l.Starts, path)
		case strings.HasSuffix(name, endEnding):
			if l.Ends, err = readEntry(l.Ends, path); err == nil && l.Ends[len(l.Ends)-1].Record == nil {
				err = fault.Altered(text.Path(path), "this ledger entry has no record").Hint("restore it from git; entries are only ever added")
			}
		case strings.HasSuffix(name, examEnding):
			l.Exams, err = readEntry(l.Exams, path)
		case strings.HasSuffix(name, proposalEnding):
			l.Proposals, err = readEntry(l.Proposals, path)
		case strings.HasSuffix(name, searchEnding):
			l.Searches, err = readEntry(l.Searches, path)
		case strings.HasSuffix(name, decisionEnding):
			l.Decisions, err = readEntry(l.Decisions, path)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(l.Starts, func(a, b *Start) int { return a.Date.Compare(b.Date) })
	slices.SortStableFunc(l.Ends, func(a, b *End) int { return a.Record.Date.Compare(b.Record.Date) })
	slices.SortStableFunc(l.Proposals, func(a, b *Proposal) int { return a.Date.Compare(b.Date) })
	slices.SortStableFunc(l.Searches, func(a, b *Search) int { return a.Date.Compare(b.Date) })
	slices.SortStableFunc(l.Decisions, func(a, b *Decision) int { return a.Date.Compare(b.Date) })
	return l, nil
}

// sum goes in an entry's file name, so that an edit shows.
func sum(data []byte) string { return seal.Hash(seal.Canonical(data))[:10] }

func readEntry[T any](entries []*T, path string) ([]*T, error) {
	var raw json.RawMessage
	if err := disk.ReadJSON(path, format, &raw); err != nil {
		return nil, err
	}
	entry := new(T)
	if !strings.Contains(filepath.Base(path), "-"+sum(raw)+".") || json.Unmarshal(raw, entry) != nil {
		return nil, fault.Altered(text.Path(path), "this ledger entry was edited or renamed").Hint("restore it from git; entries are only ever added")
	}
	return append(entries, entry), nil
}

func (l *Ledger) write(date time.Time, run, ending string, entry any) error {
	data, err := disk.JSON(entry)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s-%s-%s%s", date.UTC().Format("20060102T150405Z"), run, sum(data), ending)
	return disk.Write(filepath.Join(l.Dir, name), data)
}

// Start records that a run has begun to show results.
func (l *Ledger) Start(s Start) error {
	s.Format, s.Date = format, time.Now().UTC()
	l.Starts = append(l.Starts, &s)
	return l.write(s.Date, s.Run, startEnding, s)
}

// End records an ending, unless it only repeats the last. A verdict cites only
// durable cells, so the journal is synced first.
func (l *Ledger) End(j *results.Journal, record *results.Record) error {
	mark, err := j.Mark()
	if err != nil {
		return err
	}
	before := len(l.Ends)
	if err := l.end(j.ID(), mark, record); err != nil || len(l.Ends) == before {
		return err
	}
	return j.End(record.Verdict)
}

func (l *Ledger) end(journal string, mark results.Mark, record *results.Record) error {
	e := &End{Format: format, Journal: journal, Number: 1, Mark: mark, Record: record}
	if last := l.LastEnd(journal); last != nil {
		if last.Mark == mark && differ.Values(record, last.Record, "date") == nil {
			record.Date = last.Record.Date
			return nil
		}
		e.Number = last.Number + 1
	}
	l.Ends = append(l.Ends, e)
	return l.write(record.Date, record.Run, endEnding, e)
}

// StartOf returns a journal's start, or nil.
func (l *Ledger) StartOf(journal string) *Start {
	for _, s := range l.Starts {
		if s.Journal == journal && journal != "" {
			return s
		}
	}
	return nil
}

// LastEnd returns a journal's latest ending, or nil.
func (l *Ledger) LastEnd(journal string) (last *End) {
	for _, e := range l.Ends {
		if e.Journal == journal && (last == nil || e.Number >= last.Number) {
			last = e
		}
	}
	return last
}

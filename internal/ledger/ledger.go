// Package ledger remembers every run that started and how it ended, so that
// none can be rolled again. Each entry is a file of its own that is never
// edited, which lets branches merge.
//
// Start with [Read]. It checks every entry, so a command reads a ledger once
// and keeps it up to date with [Ledger.Refresh].
package ledger

import (
	"time"

	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/results"
)

// Kinds of start.
const (
	Run   = "run"
	Pilot = "pilot"
	Try   = "try"
	// Develop is one arm of a search, on its development scenes.
	Develop = "develop"
	// Distill plays nothing. Its inputs are those that were shown to a model which drafts a skill.
	Distill = "distill"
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
	Pieces     map[string]string `json:"pieces,omitempty"`  // recipe -> hash of the text
	Commits    map[string]string `json:"commits,omitempty"` // by name, of the arms that have a ref
	Inputs     Inputs            `json:"inputs"`
	First      Inputs            `json:"first,omitempty"` // those that --try would have played then
	// Under a gate with a reserve, Units are those that the run plans, and Pool counts all that the lock then had.
	Units Units `json:"units,omitempty"`
	Pool  int   `json:"pool,omitempty"`
	// Store is set under a gate with reuse. It is alike for the runs that may share the incumbent's plays.
	Store string `json:"store,omitempty"`
	// InTurn is set under first_of. The start then spends one attempt, and each later candidate's [Turn] another.
	InTurn bool `json:"in_turn,omitempty"`
	// Note, Commit and Dirty are as in a record, for a run that has yet to end.
	Note   string `json:"note,omitempty"`
	Commit string `json:"commit,omitempty"`
	Dirty  bool   `json:"dirty,omitempty"`
}

// An End is written for each ending of a run that started.
type End struct {
	Format  int             `json:"format"`
	Journal string          `json:"journal"`
	Number  int             `json:"number"` // among this journal's endings; clocks may disagree
	Mark    results.Mark    `json:"mark"`
	Record  *results.Record `json:"record"`
}

// Commit is the one that an arm's ref named in the run, or empty if it had no ref.
func (e *End) Commit(arm string) string { return e.Record.Hashes["refs."+arm] }

// A Ledger is a folder of entries, oldest first. Only its methods may add to the lists.
type Ledger struct {
	Dir    string
	Starts []*Start
	Ends   []*End
	Exams  []*Exam

	Proposals []*Proposal
	Searches  []*Search
	Decisions []*Decision

	Amendments []*Amendment
	Extensions []*Extension
	Turns      []*Turn

	files []string // the names of the entries in the lists
	index index
}

// Start records that a run has begun to show results.
func (l *Ledger) Start(s Start) error {
	s.Format = format
	s.Date = time.Now().UTC()
	l.Starts = append(l.Starts, &s)
	l.index.addStart(&s)
	return write(l, s.Date, s.Run, startEnding, s)
}

// End records an ending, unless it only repeats the last. A verdict cites only
// durable cells, so the journal is synced first.
func (l *Ledger) End(j *results.Journal, record *results.Record) error {
	mark, err := j.Mark()
	if err != nil {
		return err
	}
	added, err := l.AddEnd(j.ID(), mark, record)
	if err != nil || !added {
		return err
	}
	return j.End(record.Verdict)
}

// AddEnd is [Ledger.End] for a journal that was marked before, and may be gone.
// A record that only repeats the last is not added, and takes that one's date.
func (l *Ledger) AddEnd(journal string, mark results.Mark, record *results.Record) (added bool, err error) {
	e := &End{Format: format, Journal: journal, Number: 1, Mark: mark, Record: record}
	if last := l.LastEnd(journal); last != nil {
		if last.Mark == mark && differ.Values(record, last.Record, "date") == nil {
			record.Date = last.Record.Date
			return false, nil
		}
		e.Number = last.Number + 1
	}
	l.Ends = append(l.Ends, e)
	l.index.addEnd(e)
	return true, write(l, record.Date, record.Run, endEnding, e)
}

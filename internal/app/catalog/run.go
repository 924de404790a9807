package catalog

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/history"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Run is one run as the viewer knows it. Nothing in it may be changed.
type Run struct {
	// Name is the run's in an address.
	Name string
	// Dir is its folder, or empty if that is gone.
	Dir string
	// Elsewhere is set in place of Dir if the folder lies among other runs than those that are viewed.
	Elsewhere string
	Kind      string // as the ledger has it, such as pilot
	// Date is that of its latest ending, or else of its start.
	Date time.Time

	// Record is its verdict, or else its latest hold, or nil if it has neither. It is the ledger's if a ledger
	// has the run. A verdict that the ledger does not uphold, or does not have, reads as such.
	Record *results.Record
	// Hold is its latest ending if that is a hold. A run that is carried on may have this and a verdict.
	Hold *results.Record
	// CarriedOn is set while it is on its way from one verdict to the next.
	CarriedOn bool
	// Unread says why the record of a run that no ledger has cannot be read.
	Unread error

	// Outline comes from the record, or else from the journal. That of an earlier masterwork's journal is empty.
	Outline results.Outline
	// LastWrite is when the journal last grew. It is set only for a run that is [Run.Open].
	LastWrite time.Time

	// Ledger and Start are nil for a run that no ledger has. Start has the inputs of every extension too.
	Ledger *ledger.Ledger
	Start  *ledger.Start
	// Source is set on a rescored run. It is the one whose plays those are, if the workshop knows it.
	Source *Run

	// Compared is set on what compare made, unless an earlier masterwork made it.
	Compared []Compared

	journal string // its id
	// mark is the journal's at the latest ending.
	mark results.Mark
	// These two are set with LastWrite.
	journalSize int64
	hasOutline  bool
}

func (r *Run) readLedger() {
	if start := r.Ledger.StartOf(r.journal); start != nil {
		r.Start = ledger.Extended(r.Ledger, start)
		r.Date = start.Date
	}
	end := r.Ledger.LastEnd(r.journal)
	if end == nil {
		return
	}
	r.setEnding(end.Record)
	r.mark = end.Mark
	r.CarriedOn = len(ledger.UnderWay(r.Ledger, r.journal)) > 0
	if r.CarriedOn {
		// A hold on the way to its next verdict must not hide the last.
		r.Record = r.Ledger.LastVerdict(r.journal).Record
	}
	r.Record = report.Recounted(r.Ledger, r.Record)
}

func (r *Run) setEnding(rec *results.Record) {
	r.Record = rec
	r.Date = rec.Date
	if rec.Verdict.Held() {
		r.Hold = rec
	}
}

// complete reads the first line of an open run's journal, and takes what a record says over that.
func (r *Run) complete(workshop string) {
	if r.Dir == "" && r.Record != nil {
		dir := filepath.Join(workshop, filepath.FromSlash(r.Record.Dir))
		if store.ReadHeader(dir).ID == r.journal {
			r.Elsewhere = dir
		}
	}
	if r.Open() && r.Dir != "" {
		r.readJournal()
	}
	if rec := r.Record; rec != nil {
		o := &r.Outline
		o.Question, o.Spec = rec.Purpose.Question, rec.Spec
		o.Note, o.Commit, o.Dirty = rec.Note, rec.Commit, rec.Dirty
		o.Axes, o.Stamps = rec.Axes, rec.Stamps
		o.Cells = max(o.Cells, rec.Cells.Planned)
	}
}

func (r *Run) readJournal() {
	info, err := os.Lstat(filepath.Join(r.Dir, store.JournalFile))
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	r.journalSize = info.Size()
	r.LastWrite = info.ModTime()
	if r.Date.IsZero() {
		r.Date = r.LastWrite
	}
	if outline := store.ReadHeader(r.Dir).Outline; outline != nil {
		r.Outline = *outline
		r.hasOutline = true
	}
}

// Open reports whether the run has yet to reach a verdict, or its next one.
func (r *Run) Open() bool { return r.Record == nil || r.Hold != nil || r.CarriedOn }

// Playing reports whether an open run has written to its journal within the last minute.
// Its lock would tell for sure, but even a look at that could keep the run from starting.
func (r *Run) Playing() bool {
	// What is written to a run that takes labels is those labels.
	return r.wroteSinceEnding() && time.Since(r.LastWrite) < time.Minute && !r.TakesLabels() && r.Unread == nil
}

// LabelledSinceHold reports whether it takes labels, and people have given some that its hold does not count.
func (r *Run) LabelledSinceHold() bool { return r.TakesLabels() && r.wroteSinceEnding() }

func (r *Run) wroteSinceEnding() bool {
	const endMarker = 64 // bytes, at most, which follow the mark
	if r.Ledger == nil && r.Record != nil {
		// Only a ledger has a mark.
		return r.LastWrite.After(r.Record.Date.Add(time.Second))
	}
	return r.journalSize > r.mark.Bytes+endMarker
}

// Verdict is its record's, or UNFINISHED.
func (r *Run) Verdict() verdict.Verdict {
	if r.Record == nil {
		return history.Unfinished
	}
	return r.Record.Verdict
}

// Lock is the id of the lock that it plays under, or empty.
func (r *Run) Lock() string {
	if r.Start != nil {
		return r.Start.Lock
	}
	return r.Hash("lock")
}

// Hash is one of its record's, such as "scenes", or empty.
func (r *Run) Hash(of string) string {
	if r.Record == nil {
		return ""
	}
	return r.Record.Hashes[of]
}

// played is the run that made its plays.
func (r *Run) played() *Run { return cmp.Or(r.Source, r) }

// playedNoCell is true of a run that was held before its grid.
func (r *Run) playedNoCell() bool {
	if r.Start != nil || r.Record == nil {
		return false
	}
	cells := r.Record.Cells
	return cells.Done+cells.Failed+cells.Lost == 0
}

// Address is the path of its page.
func (r *Run) Address() string { return "/runs/" + url.PathEscape(r.Name) }

// HasWords reports whether each word of a query is in something that the run is known by, in any order and any case.
func (r *Run) HasWords(query string) bool {
	o := r.Outline
	known := slices.Concat([]string{r.Name, string(r.Verdict()), o.Question, o.Note, o.Commit, o.Spec}, o.Stamps)
	if r.Record != nil {
		known = append(known, r.Record.Gate)
		for _, row := range r.Record.Rules {
			known = append(known, row.Arm)
		}
	}
	for _, c := range r.Compared {
		known = append(known, c.File)
	}
	all := strings.ToLower(strings.Join(known, "\n"))
	isAbsent := func(word string) bool { return !strings.Contains(all, word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), isAbsent)
}

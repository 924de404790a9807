package catalog

import (
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/app/history"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/cell"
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
	// has the run. A pass that the recount does not uphold reads as such.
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

	journal string // its id
	// mark is the journal's at the latest ending, and grew is set if more than an end marker follows that.
	mark       results.Mark
	grew       bool
	hasOutline bool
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
	const endMarker = 64 // bytes, at most
	info, err := os.Stat(filepath.Join(r.Dir, store.JournalFile))
	if err != nil {
		return
	}
	r.LastWrite = info.ModTime()
	r.grew = info.Size() > r.mark.Bytes+endMarker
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
	endedSince := r.Ledger == nil && r.Record != nil && !r.LastWrite.After(r.Record.Date.Add(time.Second))
	return r.grew && time.Since(r.LastWrite) < time.Minute && !r.TakesLabels() && !endedSince
}

// Verdict is its record's, or UNFINISHED.
func (r *Run) Verdict() verdict.Verdict {
	if r.Record == nil {
		return history.Unfinished
	}
	return r.Record.Verdict
}

// Unchecked reports whether only its own record.json has a verdict that a ledger should have.
func (r *Run) Unchecked() bool {
	return r.Ledger == nil && !r.Open() && r.Record.Verdict != verdict.Diagnostic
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

// AwaitsLabels reports whether people have yet to label its cells, now or once those are played.
func (r *Run) AwaitsLabels() bool {
	hasNoCell := r.Start == nil && r.Record != nil && r.Record.Cells.Done == 0
	if !r.Open() || r.Dir == "" && r.Elsewhere == "" || hasNoCell {
		return false
	}
	if r.Hold == nil {
		return r.Outline.People || r.Hash("judge") == cell.Human
	}
	// People may have been named since the run began. After an audit has shown a bias, they may label every cell.
	holdNamesPeople := r.Hold.Hashes["judge"] == cell.Human || len(r.Hold.Audits) > 0
	// Without an outline, a wait for an audit cannot be told from a wait for a model.
	mayBeAudited := !r.hasOutline && r.Hold.Verdict == verdict.HeldForLabelling
	return r.Outline.People || holdNamesPeople || mayBeAudited
}

// TakesLabels reports whether it is held for people's labels now.
func (r *Run) TakesLabels() bool {
	return r.Dir != "" && r.Hold != nil && r.Hold.Verdict == verdict.HeldForLabelling && r.AwaitsLabels()
}

// Address is the path of its page.
func (r *Run) Address() string { return "/runs/" + url.PathEscape(r.Name) }

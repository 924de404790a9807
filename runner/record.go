package runner

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

func (l *line) name() string { return filepath.Base(l.dir) }

// record is all that an ending says besides its verdict.
func (l *line) record() *results.Record {
	std := l.Standard()
	rec := &results.Record{
		Format: results.Format, Run: l.name(), Date: time.Now().UTC().Truncate(time.Millisecond),
		Purpose: l.Spec.Purpose, Exceptions: l.Spec.Exceptions, Spec: disk.Rel(l.Workshop, l.Spec.Path),
		Seeds: std.Seeds, Setpoints: l.journal.Setpoints, Axes: l.Axes, Stamps: l.stamps(),
		Seals: map[string]seal.Seal{}, Served: map[string][]string{}, Usage: map[string]results.Usage{},
		Hashes: map[string]string{"scenes": std.ScenesHash()},
	}
	if l.unit != plan.ByCase {
		rec.Unit = l.unit
	}
	if l.gate != nil {
		rec.Gate, rec.Hashes["gate"] = disk.Rel(l.Workshop, l.gate.Path), l.gate.Hash
	}
	if l.lock != nil {
		rec.Hashes["lock"] = l.lock.ID
	}
	if l.counted() {
		rec.Attempts = l.lock.Attempts
	}
	for name, commit := range l.Commits {
		rec.Hashes["refs."+name] = commit
	}
	for _, a := range l.Arms {
		rec.Hashes["arms."+a.Name] = a.Hash
		if piece, sealed := l.cast.Pieces[a.Name]; sealed {
			rec.Seals[a.Name], rec.Hashes["pieces."+a.Name] = piece.Seal, seal.Hash(piece.Text)
		}
	}
	if l.Judge != nil {
		rec.Hashes["judge"], rec.Judge = l.Judge.Hash, new(l.judging())
	}
	if l.board == nil {
		return rec
	}
	rec.Cells, rec.Warnings, rec.Cost = l.board.tally(), l.warnings(), new(0.0)
	for i, a := range l.Arms {
		if rec.Usage[a.Name] = l.board.usage[i]; l.board.served[i] != nil {
			rec.Served[a.Name] = slices.Sorted(slices.Values(l.board.served[i]))
		}
		if cost := l.board.usage[i].Cost; cost == nil || rec.Cost == nil {
			rec.Cost = nil
		} else {
			*rec.Cost += *cost
		}
	}
	if j := rec.Judge; j != nil && j.Calls > 0 && j.Cost == nil {
		rec.Cost = nil
	} else if j != nil && j.Cost != nil && rec.Cost != nil {
		*rec.Cost += *j.Cost
	}
	return rec
}

// stamps are the caveats that hold for the whole run.
func (l *line) stamps() []string {
	stamps := append([]string{}, l.inherited...)
	add := func(applies bool, stamp string) {
		if applies && !slices.Contains(stamps, stamp) {
			stamps = append(stamps, stamp)
		}
	}
	counted := func(name string, n int) { add(n > 0, fmt.Sprint(name, "=", n)) }
	for _, a := range l.Arms {
		add(a.Traits().Simulated || l.cast.Pieces[a.Name].Model == "simulated", "simulated")
	}
	brought, allSeen := l.recordedStamps()
	for _, stamp := range brought {
		// What the source counted of its own run, this run counts again.
		add(!strings.HasPrefix(stamp, "missing="), stamp)
	}
	if j := l.Judge; j != nil {
		add(j.Model != nil && j.Model.Simulated(), "simulated")
		add(l.isSelfJudged() || l.judging().Self, cell.SelfJudged)
		add(!l.Qualified(), cell.Unqualified)
		add(l.reopened || l.judging().Replaced > 0, cell.Relabelled)
		add(len(l.judging().Served) > 1, "nonstandard")
	}
	add(l.diagnostic, "diagnostic")
	add(l.standing(), "standing")
	add(l.PartialRef, conclude.PartialRef)
	add(l.nonstandard, "nonstandard")
	if b := l.board; b != nil {
		add(slices.ContainsFunc(b.served, func(names []string) bool { return len(names) > 1 }), "nonstandard")
		if l.journal.Header != nil {
			counted("missing", len(l.missing(true)))
		}
		counted("failed", b.count(func(c summary) bool { return c.status == cell.Failed }))
		counted("retried", b.count(func(c summary) bool { return c.retried }))
		counted("unembedded", b.count(func(c summary) bool { return c.unembedded }))
		counted("truncated", b.count(func(c summary) bool { return c.truncated }))
	}
	if allSeen {
		l.seenCases = l.grid.Count(l.grid.Inputs())
	}
	counted("cases_seen", l.seenCases)
	counted("tried", l.triedCases)
	allow := l.Spec.Exceptions
	add(allow.AllowMissing > 0, "allow_missing")
	add(allow.AllowNonstandard, "allow_nonstandard")
	add(allow.AllowSelfJudged, "allow_self_judged")
	add(allow.AllowSeen != "", "allow_seen")
	return stamps
}

// locate says where a record lies, and how to get from there to its ledger.
func (l *line) locate(rec *results.Record, dir string) {
	rec.Dir, rec.Workshop, rec.Ledger = disk.Rel(l.Workshop, dir), disk.Rel(dir, l.Workshop), disk.Rel(dir, l.Ledger)
}

func (l *line) heldRecord(h *verdict.Hold) *results.Record {
	rec := l.record()
	rec.Verdict, rec.Reason, rec.Next = h.Verdict, h.Reason, h.Next
	conclude.Stamp(rec)
	return rec
}

func (l *line) hold(h *verdict.Hold) (*Result, error) {
	rec := l.heldRecord(h)
	if l.board != nil && (l.journal.Header != nil || l.header.ID != "") && l.standingVerdict() == nil {
		return l.finish(rec)
	}
	// Held before the grid: the files of an earlier ending must not be written over.
	dir := l.dir
	if earlier, err := results.ReadRecord(dir); l.journal.Header != nil || err == nil && earlier.Cells.Done > 0 {
		dir = filepath.Join(dir, "held")
	}
	return l.write(dir, nil, rec)
}

// finish tells the ledger first, so that no file shows a verdict that it lacks.
func (l *line) finish(rec *results.Record) (*Result, error) {
	if l.locate(rec, l.dir); l.journal.Header != nil {
		if err := l.ledger.End(l.journal, rec); err != nil {
			return nil, err
		}
	}
	return l.write(l.dir, l.journal, rec)
}

func (l *line) write(dir string, j *results.Journal, rec *results.Record) (*Result, error) {
	l.locate(rec, dir)
	l.board, l.grid, l.Scenes = nil, nil, nil // the collector need not walk a large grid while the files are written
	if err := l.MakeRuns(); err != nil {
		return nil, err
	}
	if err := results.Write(dir, j, rec); err != nil {
		return nil, err
	}
	return &Result{Record: rec, Dir: dir}, nil
}

// repeat gives a final verdict again, from the ledger, and mends its files.
func (l *line) repeat() (*Result, error) {
	result, err := l.write(l.dir, l.journal, l.final.Record)
	if err == nil {
		result.Repeated = true
	}
	return result, err
}

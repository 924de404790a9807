package verify

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// CheckFiles holds a run's journal, record and Arrow files against its last ending in the ledger.
// The error is the context's.
func (f *Findings) CheckFiles(ctx context.Context, run *store.Run) error {
	f.checkJournal(run)
	f.checkRecord(run)
	f.checkArms(run)
	f.checkStart(run)
	return results.CheckContext(ctx, run.Dir, run.Journal, run.End.Record, func(fault string) { f.Fault("%s", fault) })
}

// CheckCases holds a run's cases.arrow, if it has one, against a plan that [Findings.FindTest] found to be the run's.
// The error is the context's.
func (f *Findings) CheckCases(ctx context.Context, run *store.Run, p *plan.Plan) error {
	return store.CheckCases(ctx, run, plan.CaseRows(p, run.End.Record), func(fault string) { f.Fault("%s", fault) })
}

func (f *Findings) checkJournal(run *store.Run) {
	f.journalWhole = run.Journal.Matches(run.End.Mark)
	switch {
	case f.journalWhole:
	case run.Journal.Extends(run.End.Mark):
		f.Fault("journal.jsonl: it has grown since the ledger hashed it; if a resumed run was killed, finish that")
	default:
		f.Fault("journal.jsonl: it is not what the ledger hashed")
	}
}

func (f *Findings) checkRecord(run *store.Run) {
	if run.OnDisk == nil {
		f.Fault("record.json: %s", fault.FirstLine(run.Unread))
		return
	}
	// It is read again as it stands, so that a field which was added shows too.
	var stored json.RawMessage
	_ = disk.ReadJSON(filepath.Join(run.Dir, "record.json"), results.Format, &stored)
	// Where the folder lies may change.
	for _, d := range differ.Values(stored, run.End.Record, "dir", "workshop", "ledger") {
		f.Fault("record.json: %s is %s, and the ledger has %s", d.Field, d.Found, d.Expected)
	}
}

func (f *Findings) checkArms(run *store.Run) {
	hashes := run.End.Record.Hashes
	for _, a := range run.Journal.Header.Arms {
		if a.Hash != hashes["arms."+a.Name] {
			f.Fault("journal.jsonl: the arm %s is not the one that the ledger has", a.Name)
		}
		piece := hashes["pieces."+a.Name]
		isPiece := func(m chat.Message) bool { return seal.Hash(m.Content) == piece }
		if piece != "" && !slices.ContainsFunc(a.Preamble, isPiece) {
			f.Fault("journal.jsonl: the system text of %s is not the piece that was sealed", a.Name)
		}
	}
}

func (f *Findings) checkStart(run *store.Run) {
	header := run.Journal.Header
	start := run.Ledger.StartOf(header.ID)
	if start == nil {
		f.Fault("ledger: the entry of this run's start is gone, so its attempt is not counted")
		return
	}
	var arms []string
	for _, a := range header.Arms {
		arms = append(arms, a.Hash)
	}
	sorted := func(hashes []string) []string { return slices.Sorted(slices.Values(hashes)) }
	sameArms := len(arms) > 0 && start.Incumbent == arms[0] && slices.Equal(sorted(start.Candidates), sorted(arms[1:]))
	if !sameArms || start.Lock != run.End.Record.Hashes["lock"] {
		f.Fault("ledger: the run started with other arms or under another lock than it ended")
	}
	if start.InTurn {
		f.checkTurns(run)
	}
}

// checkTurns looks for the entry of each candidate that played after the first, under first_of.
func (f *Findings) checkTurns(run *store.Run) {
	lacking := 0
	for _, a := range run.Journal.Header.Arms[1:] {
		if run.End.Record.Usage[a.Name].Cells > 0 && !ledger.HasTurn(run.Ledger, run.Journal.ID(), a.Name) {
			lacking++
		}
	}
	// The first candidate's attempt is in the start.
	if lacking > 1 {
		f.Fault("ledger: the entry of a candidate's turn is gone, so its attempt is not counted")
	}
}

// FindTest returns the gate and the lock that a run ended under, which are nil if it decided nothing.
// ok is false, and a fault says why, if those or the plan's scenes are not the run's.
func (f *Findings) FindTest(run *store.Run, p *plan.Plan) (gate *specs.Gate, lock *gates.Lock, ok bool) {
	record := run.End.Record
	if p.Standard().ScenesHash() != record.Hashes["scenes"] {
		f.Fault("%s: its scenes are not those that were played, so nothing could be recomputed. "+
			"Check out the revision that made the run", text.Path(p.Spec.Path))
		return nil, nil, false
	}
	if record.Gate == "" || slices.Contains(record.Stamps, stamp.Diagnostic) {
		return nil, nil, true
	}
	path := filepath.Join(run.Workshop, filepath.FromSlash(record.Gate))
	if named := p.Spec.Gate.Path; !disk.Exists(path) && named != "" {
		// The gate has moved.
		path = named
	}
	gate, err := specs.LoadGate(path)
	if err == nil {
		lock, err = gates.ReadLock(gates.LockPath(gate.Path))
	}
	if err != nil {
		f.Fault("%s", strings.TrimPrefix(fault.FirstLine(err), string(verdict.HeldAtGate)+": "))
		return nil, nil, false
	}
	if lock.ID != record.Hashes["lock"] {
		f.Fault("%s: it is not the lock that the run was made under", text.Path(gates.LockPath(gate.Path)))
		return nil, nil, false
	}
	return gate, lock, true
}

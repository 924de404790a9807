package runner

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// The stages that come before the grid, in order.

func held(v verdict.Verdict, next, format string, args ...any) *verdict.Hold {
	return &verdict.Hold{Verdict: v, Reason: fmt.Sprintf(format, args...), Next: next}
}

func (l *line) purpose() error {
	var blank []string
	p := l.Spec.Purpose
	if p.Question == "" {
		blank = append(blank, "question")
	}
	if l.gate != nil && p.IfAccepted == "" {
		blank = append(blank, "if_accepted")
	}
	if l.gate != nil && p.IfRejected == "" {
		blank = append(blank, "if_rejected")
	}
	if len(blank) == 0 {
		return nil
	}
	return held(verdict.HeldWithoutPurpose,
		fmt.Sprintf(`say what you want to know and what you will do about it, as in purpose: {%s: "..."}`, strings.Join(blank, `: "...", `)),
		"%s: the purpose has no %s", text.Path(l.Spec.Path), strings.Join(blank, " and no "))
}

func (l *line) measurement() error {
	if l.gate == nil {
		return nil
	}
	if len(l.Candidates()) == 0 {
		way := "add an arm beside the incumbent, or remove the gate"
		if l.Spec.Improve != nil {
			way = "to search for some: " + text.Command("improve", text.Path(l.Spec.Path))
		}
		return fault.At(l.Spec.Gate.Place, "there is no candidate for the gate to decide on").Hint("%s", way)
	}
	return l.Measurable(l.gate)
}

// frozen also lays out the grid, whose order the lock fixes.
func (l *line) frozen() (err error) {
	order := ""
	if l.lock != nil {
		order = l.lock.Order
	}
	if l.grid, err = l.Grid(l.unit, order); err != nil && l.diagnostic {
		l.unit = plan.ByCase
		l.grid, err = l.Grid(l.unit, order)
	}
	switch {
	case err != nil || l.gate == nil:
		return err
	case l.lockErr != nil:
		return l.lockErr
	case l.lock != nil:
		return l.intact()
	}
	// If freezing would be refused, that is the more useful thing to hear.
	if _, err := gates.Freeze(l.gate, l.ForGate(l.gate, l.grid)); err != nil {
		return err
	}
	return held(verdict.HeldAtGate, text.Command("freeze", text.Path(l.Spec.Path)), "%s is not frozen", text.Path(l.gate.Path))
}

// intact checks the gate against its lock, and offers only the way out that is open.
func (l *line) intact() error {
	err := gates.Check(l.gate, l.lock)
	if h, held := errors.AsType[*verdict.Hold](err); held && strings.HasSuffix(h.Next, "freeze SPEC") {
		h.Next = "restore it; or freeze it again: " + text.Command("freeze", text.Path(l.Spec.Path))
		if started := l.ledger.Under(l.lock.ID); len(started) > 0 {
			h.Next = "restore it, since " + started[0].Run + " has started under its lock; other rules need a new gate file"
		}
	}
	return err
}

// own returns this journal's start, or nil if the ledger does not know the journal.
func (l *line) own() *ledger.Start {
	if l.journal.Header == nil {
		return nil
	}
	return l.ledger.StartOf(l.journal.Header.ID)
}

// admitted is the ledger's part of the gate.
func (l *line) admitted() error {
	if end := l.ledger.LastVerdict(l.journal.ID()); end != nil && l.Judge != nil && l.journal.Extends(end.Mark) {
		if l.reopened = l.opt.Relabel || !l.journal.Matches(end.Mark); !l.reopened && end.Record.Hashes["judge"] != l.Judge.Hash {
			l.opt.Note("this verdict rests on the labels of another judge than the spec now names; to see the new one's: " + text.Command("rescore", text.Path(l.dir)))
		}
		undone := end.Record.Verdict == verdict.Diagnostic && slices.Contains(end.Record.Stamps, cell.Relabelled)
		l.diagnostic = l.diagnostic || l.reopened || undone
	}
	if l.gate == nil {
		l.findFinalWithoutGate()
		return nil
	}
	if err := l.findFinal(); err != nil || l.standing() {
		return err
	}
	var late ledger.Inputs
	l.tried, late = l.ledger.Tried(l.lock.ID)
	if h := l.journal.Header; h != nil {
		// What was left out at the start stays left out, and nothing else.
		l.seenCases = h.Seen
		if err := l.tried.UnmarshalText([]byte(h.Tried)); err != nil {
			return err
		}
	}
	whole := l.grid
	l.triedCases, l.grid = whole.Count(l.tried), whole.Without(l.tried)
	if l.own() != nil {
		return nil
	}

	facts := gates.Facts{Candidates: len(l.Candidates()), AllowSeen: l.Spec.Exceptions.AllowSeen != ""}
	facts.Spent, _ = l.ledger.Spent(l.lock.ID, "")
	facts.Seen, facts.SeenIn = l.grid.Seen(l.ledger.Revealing(l.lock.ID, l.Arms[0].Hash, l.CandidateHashes()))
	if n := l.grid.Count(late); n > 0 {
		facts.Seen, facts.SeenIn = facts.Seen+n, append(facts.SeenIn, "a --try of other cases than the first, since this gate's first attempt")
	}
	l.seenCases = max(l.seenCases, facts.Seen)
	l.noteEarlierAttempts()
	err := l.lock.Admit(facts)
	if h, held := errors.AsType[*verdict.Hold](err); held && filepath.Dir(l.Ledger) == l.Runs {
		h.Next += "\nthis is a rehearsal, so deleting " + text.Path(l.Runs) + " also clears the way"
	}
	return err
}

// noteEarlierAttempts speaks up when more than the candidate differs from them.
func (l *line) noteEarlierAttempts() {
	earlier := l.ledger.Under(l.lock.ID)
	if len(l.lock.Differences(l.ForGate(l.gate, l.grid))) > 0 {
		// The scenes were changed by someone who knew these results.
		seen, _ := l.grid.Seen(earlier)
		l.seenCases = max(l.seenCases, seen)
	}
	if len(earlier) > 0 && earlier[0].Incumbent != l.Arms[0].Hash {
		l.opt.Note("the incumbent is not the one that played in " + earlier[0].Run + ", under the same gate")
	}
}

// findFinal holds a run whose journal is not the one that the ledger saw.
func (l *line) findFinal() error {
	if end := l.ledger.Verdict(l.id, l.journal.ID()); end != nil && !l.reopened && (!l.standing() || end.Journal == l.journal.ID()) {
		if end.Journal == l.journal.ID() && l.journal.Matches(end.Mark) {
			l.final = end
			spent, _ := l.ledger.Spent(l.lock.ID, "")
			return gates.Recount(end.Record, spent)
		}
		next := "act on that verdict, which is final; restore " + end.Record.Dir + " to see its files"
		if l.counted() {
			next += ". For a changed candidate, " + l.attemptsLeft()
		}
		if end.Record.Verdict == verdict.NeedsSignature {
			next = "it can still be signed; " + end.Record.Next
		}
		return held(verdict.HeldAtGate, next,
			"this run already ended %s on %s, and its journal is gone or altered. The ledger says (stamps: %s):\n%s",
			end.Record.Verdict, end.Record.Date.Format(time.DateOnly), strings.Join(end.Record.Stamps, " "), end.Record.Reason)
	}
	// A cut journal costs only the cells that were cut, unless it would erase a failure.
	if end := l.ledger.LastEnd(l.journal.ID()); end != nil && end.Record.Cells.Failed > 0 && !l.journal.Extends(end.Mark) {
		return held(verdict.HeldAtGate, "restore the journal; or move "+text.Path(l.dir)+" away and start again, which spends an attempt",
			"the journal was altered after it recorded %s, and a failed cell is never redrawn", text.Count(end.Record.Cells.Failed, "failed cell"))
	} else if end != nil && end.Record.Verdict == verdict.HeldAtSetpoint && !l.journal.Extends(end.Mark) {
		return held(verdict.HeldAtGate, "restore the journal; or move "+text.Path(l.dir)+" away and start again, which spends an attempt",
			"the journal was altered after it recorded that a setpoint was red")
	} else if end != nil && end.Record.Judge != nil && end.Record.Judge.Labels > 0 && !l.journal.Extends(end.Mark) {
		return held(verdict.HeldAtGate, "restore the journal; or move "+text.Path(l.dir)+" away and start again, which spends an attempt",
			"the journal was altered after it recorded %s, and a label is replaced only with --relabel", text.Count(end.Record.Judge.Labels, "label"))
	}
	return nil
}

// findFinalWithoutGate lets a run that decides nothing be played again once its journal is gone.
func (l *line) findFinalWithoutGate() {
	if end := l.ledger.LastEnd(l.journal.ID()); end != nil && !l.reopened && end.Record.Verdict == l.plainVerdict() && l.journal.Matches(end.Mark) {
		l.final = end
	} else if l.closes != nil && !l.closes.Standing && l.own() == nil && len(l.Candidates()) > 0 {
		l.opt.Note(fmt.Sprintf("a diagnostic run shows these cases' results, which closes %s to them: a gated run will then need fresh cases or allow_seen",
			text.Path(l.closes.Path)))
	}
}

func (l *line) plainVerdict() verdict.Verdict {
	if l.diagnostic {
		return verdict.Diagnostic
	}
	return verdict.Complete
}

func (l *line) comparable() (err error) {
	if l.gate == nil {
		return nil
	}
	grid := l.ForGate(l.gate, l.grid)
	differences := l.lock.Differences(grid)
	if l.nonstandard = len(differences) > 0; l.nonstandard && !l.Spec.Exceptions.AllowNonstandard && l.final == nil && !l.reopened {
		return held(verdict.HeldAtMeasurement,
			"undo the change; or, if no run has started under the lock, "+text.Command("freeze", text.Path(l.Spec.Path))+
				"; or accept the stamp nonstandard with allow_nonstandard: true in the spec",
			"the run is nonstandard: since the gate was frozen, %s", text.List(differences, 5))
	}
	l.rules, err = l.lock.On(l.gate, grid)
	return err
}

// sealed checks the pieces that exist. One that is due is checked after its ceremony.
func (l *line) sealed() error {
	if due := l.cast.Due(); len(due) > 0 && l.final != nil {
		return held(verdict.HeldAtSeal, "restore it from git, or try to make the same text again: "+text.Command("ceremony", text.Path(l.Spec.Path)),
			"this run ended %s, but the piece that it measured, %s, is gone", l.final.Record.Verdict, text.Path(due[0].Path))
	}
	return l.cast.CheckSeals()
}

// resumed puts the journal's cells on the board.
func (l *line) resumed() error {
	if l.final != nil {
		return nil
	}
	l.board = newBoard(l.Plan, l.grid, l.idle())
	if l.journal.Header == nil {
		return nil
	}
	l.follow()
	return l.board.fill(l.journal)
}

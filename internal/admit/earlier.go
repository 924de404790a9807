package admit

import (
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// EarlierEndings finds a verdict that the run has already reached. It holds a
// run whose journal is not the one that the ledger saw.
func (c *Check) EarlierEndings() error {
	t := &c.terms
	if err := extensionIsLost(c); err != nil {
		return err
	}
	c.findChangedLabels()
	if t.Gate == nil {
		c.findUngatedEnding()
		return nil
	}
	end := c.ledger.Verdict(c.RunID(), c.journal.ID())
	if end == nil || t.Reopened {
		return c.journalKeepsOutcomes()
	}
	ownJournal := end.Journal == c.journal.ID()
	if t.Standing() && !ownJournal {
		// A standing gate may be run again.
		return c.journalKeepsOutcomes()
	}
	if ownJournal && c.journal.Extends(end.Mark) {
		findExtensions(c, end)
	}
	if t.CarriedFrom != nil {
		return c.journalKeepsOutcomes()
	}
	if !ownJournal || !c.journal.Matches(end.Mark) {
		return c.alreadyEnded(end)
	}
	repeat(c, end)
	return store.Upheld(c.ledger, end.Record, "")
}

// repeat takes an earlier ending as the run's, and says if that may not be of today's programs.
func repeat(c *Check, end *ledger.End) {
	c.terms.Final = end
	if names := unversioned(c.terms.Plan); len(names) > 0 {
		c.note("masterwork cannot see a change to an unlisted file of " + text.List(names, 3) +
			"; to measure such a change, list the file in files, or give the arm a new version")
	}
	if columns := undescribed(&c.terms, end.Record); len(columns) > 0 {
		c.note("this verdict was reached without " + text.List(columns, 3) + " in by; to see those slices: " +
			text.Command("rescore", text.Path(c.terms.Dir)))
	}
	hadFaults := c.journal.Failures > 0 || len(c.journal.Redraws.ByArm()) > 0
	if end.Record.Counting == 0 && hadFaults && c.terms.Gate != nil {
		c.note("this verdict is older than the rules on redraws; to see whether those rules would change it: " +
			text.Command("verify", text.Path(c.terms.Dir)))
	}
}

// findChangedLabels reopens a run whose labels changed after its verdict, or are about to.
func (c *Check) findChangedLabels() {
	t := &c.terms
	end := c.ledger.LastVerdict(c.journal.ID())
	if end == nil || t.Plan.Judge == nil || !c.journal.Extends(end.Mark) {
		return
	}
	changed := !c.journal.Matches(end.Mark)
	if len(ledger.UnderWay(c.ledger, end.Journal)) > 0 {
		// A run that is carried on gets new labels, but may not have old ones replaced.
		changed = end.Record.Judge != nil && c.journal.Judging("").Replaced > end.Record.Judge.Replaced
	}
	t.Reopened = c.relabel || changed
	judgeChanged := end.Record.Hashes["judge"] != t.Plan.Judge.Hash
	if judgeChanged && !t.Reopened {
		c.note("this verdict used the labels of a different judge from the one that the spec now names; " +
			"to see the new judge's labels: " + text.Command("rescore", text.Path(t.Dir)))
	}
	reopenedEarlier := end.Record.Verdict == verdict.Diagnostic && slices.Contains(end.Record.Stamps, stamp.Relabelled)
	if t.Reopened || reopenedEarlier {
		t.Diagnostic = true
	}
}

// findUngatedEnding lets a run that decides nothing be played again once its journal is gone.
func (c *Check) findUngatedEnding() {
	t := &c.terms
	end := c.ledger.LastEnd(c.journal.ID())
	if end != nil && !t.Reopened && end.Record.Verdict == t.UngatedVerdict() && c.journal.Matches(end.Mark) {
		// With another by, it gets a new record of the same cells.
		if slices.EqualFunc(t.By, describedBy(end.Record), sameColumn) {
			repeat(c, end)
		}
		return
	}
	closesGate := t.IgnoredGate != nil && !t.IgnoredGate.Standing && len(t.Plan.Candidates()) > 0
	if closesGate && !c.inLedger() {
		c.note("a diagnostic run shows these cases' results, so " + text.Path(t.IgnoredGate.Path) +
			" can no longer use them: a gated run will then need fresh cases or allow_seen")
	}
}

// inLedger reports whether the ledger knows this journal's start.
func (c *Check) inLedger() bool { return c.ledger.StartOf(c.journal.ID()) != nil }

func (c *Check) alreadyEnded(end *ledger.End) *verdict.Hold {
	t, record := &c.terms, end.Record
	next := "act on that verdict, which is final; restore " + record.Dir + " to see its files"
	if t.SpendsAttempts() {
		spent, _ := c.ledger.Spent(t.Lock.ID, "")
		next += ". For a changed candidate, " + t.AttemptsLeft(spent)
	}
	if t.Standing() {
		next += "; or move that folder away and run again, as a standing gate allows"
	}
	if record.Verdict == verdict.NeedsSignature {
		next = "it can still be signed; " + record.Next
	}
	return hold.Because(verdict.HeldAtGate,
		"this run already ended %s on %s, and its journal is gone or altered. The ledger says (stamps: %s):\n%s",
		record.Verdict, record.Date.Format(time.DateOnly), strings.Join(record.Stamps, " "), record.Reason).
		Next(next)
}

// journalKeepsOutcomes holds a journal that was cut, if the cut could erase an outcome.
// Any other cut costs only the cells that were cut.
func (c *Check) journalKeepsOutcomes() error {
	end := c.ledger.LastEnd(c.journal.ID())
	if end == nil {
		return nil
	}
	var outcome string
	switch record := end.Record; {
	case record.Cells.Failed > 0:
		outcome = text.Count(record.Cells.Failed, "failed cell") + ", which a verdict must count"
	case record.Verdict == verdict.HeldAtSetpoint:
		outcome = "that a setpoint was red"
	case doubtfulIn(record) > 0:
		outcome = text.Count(doubtfulIn(record), "doubtful redraw") + ", which a verdict must count"
	case record.Counting == 0 && (record.Cells.Lost > 0 || stamp.Has(record.Stamps, stamp.Retried)):
		// The first release did not count its redraws.
		outcome = "cells that were lost or retried, which a verdict must count"
	case len(record.Audits) > 0:
		outcome = "an audit of the judge, whose labels are final"
	case record.Judge != nil && record.Judge.Labels > 0:
		outcome = text.Count(record.Judge.Labels, "label") + ", and a label is replaced only with --relabel"
	}
	if outcome == "" || c.journal.Extends(end.Mark) {
		return nil
	}
	return hold.Because(verdict.HeldAtGate, "the journal was altered after it recorded %s", outcome).
		Next("restore the journal; or " + startAgain(&c.terms, c.ledger))
}

func doubtfulIn(record *results.Record) (doubtful int) {
	for _, redraws := range record.Redraws {
		doubtful += redraws.Doubtful
	}
	return doubtful
}

// startAgain says how to get a new journal, by a way that the gate allows.
func startAgain(t *Terms, l *ledger.Ledger) string {
	move := "move " + text.Path(t.Dir) + " away and start again"
	if !t.SpendsAttempts() {
		return move
	}
	spent, _ := l.Spent(t.Lock.ID, "")
	if spent+len(t.Plan.Candidates()) > t.Lock.Attempts {
		return "freeze a new gate on fresh cases, as " + t.AttemptsLeft(spent)
	}
	return move + ", which spends an attempt"
}

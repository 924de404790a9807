package admit

import (
	"errors"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// Tried leaves out of a gated grid the cases that --try has shown.
func (c *Check) Tried() error {
	t := &c.terms
	if !t.SpendsAttempts() {
		return nil
	}
	if c.started() {
		// What was left out at the start stays left out, and nothing else is.
		t.SeenCases = c.journal.Header.Seen
		for _, look := range LooksOf(t, c.journal) {
			if look.Extension != nil {
				t.SeenCases += look.Extension.Seen
			}
		}
		if err := t.Tried.UnmarshalText([]byte(c.journal.Header.Tried)); err != nil {
			return err
		}
	} else {
		t.Tried, _ = c.ledger.Tried(t.Lock.ID)
	}
	t.TriedCases = t.Grid.Count(t.Tried)
	t.Grid = t.Grid.Without(t.Tried)
	return nil
}

// Attempts holds a run for which the gate has no attempts left, or whose cases have been seen.
// A run that the ledger knows has been admitted already.
func (c *Check) Attempts() error {
	t := &c.terms
	if !t.SpendsAttempts() || c.inLedger() {
		return nil
	}
	facts := gates.Facts{Candidates: len(t.Plan.Candidates()), AllowSeen: t.Exceptions().AllowSeen != ""}
	facts.Spent, _ = c.ledger.Spent(t.Lock.ID, "")
	facts.Seen, facts.SeenIn = c.seenOutsideGate(t.Grid)
	t.SeenCases = max(t.SeenCases, facts.Seen)
	c.compareWithEarlierAttempts()
	c.recallRejections()

	err := t.Lock.Admit(facts)
	if h, held := errors.AsType[*verdict.Hold](err); held && plan.IsRehearsal(t.Plan) {
		h.Next += "\nthis run is simulated, so you can also delete " + text.Path(t.Plan.Runs) + " and start again"
	}
	if err != nil {
		return err
	}
	return enoughAreFresh(c)
}

// seenOutsideGate counts a grid's cases whose results someone could have known, and says where they were shown.
func (c *Check) seenOutsideGate(grid plan.Grid) (cases int, where []string) {
	t := &c.terms
	revealing := c.ledger.Revealing(t.Lock.ID, t.Plan.Arms[0].Hash, t.Plan.CandidateHashes())
	cases, where = grid.Seen(revealing)
	_, triedLate := c.ledger.Tried(t.Lock.ID)
	if n := grid.Count(triedLate); n > 0 {
		cases += n
		where = append(where, "a --try of other cases than the first, since this gate's first attempt")
	}
	return cases, where
}

// compareWithEarlierAttempts speaks up when more than the candidate differs from them.
func (c *Check) compareWithEarlierAttempts() {
	t := &c.terms
	earlier := c.ledger.Under(t.Lock.ID)
	if len(earlier) == 0 {
		return
	}
	if len(t.Lock.Differences(t.gridForGate())) > 0 {
		// The scenes were changed by someone who knew those results.
		seen, _ := t.Grid.Seen(earlier)
		t.SeenCases = max(t.SeenCases, seen)
	}
	if earlier[0].Incumbent != t.Plan.Arms[0].Hash {
		c.note("the incumbent is not the one that played in " + earlier[0].Run + ", under the same gate")
	}
}

// recallRejections speaks up before an attempt is spent on an arm that could be neither promoted nor served.
func (c *Check) recallRejections() {
	for _, a := range c.terms.Plan.Candidates() {
		for _, j := range c.ledger.Judgements(a.Hash) {
			if j.Rejects() && !j.OnlyShortOfGain() {
				c.note(a.Name + " was REJECTED in " + j.Record.Run + ", which an acceptance here will not undo")
			}
		}
	}
}

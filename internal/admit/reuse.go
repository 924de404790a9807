package admit

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/reuse"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
)

// storeLost stands in the ledger for a run that found the incumbent's stored plays gone.
const storeLost = "lost"

// Reuse settles which stored plays the run may use.
func Reuse(c *Check) error {
	t := &c.terms
	spec := t.Plan.Spec
	switch {
	case t.Final != nil || t.Reopened:
	case t.Lock != nil:
		reuseUnderGate(c)
	case t.Kind != ledger.Pilot && !t.Fresh:
		// A pilot measures the noise of today, and its time too.
		t.Reuse.Age = spec.Reuse
	}
	return nil
}

// reuseUnderGate allows one store of the incumbent's plays for a lock.
//
// Candidates share that store's luck. Were a new one to be had on request, by deleting the old or by changing
// the timeout, one could go on until the incumbent had an unlucky draw, and keep that.
func reuseUnderGate(c *Check) {
	t := &c.terms
	incumbent := t.Plan.Arms[0]
	switch {
	case t.Lock.Reuse == 0:
		return
	case incumbent.Unversioned():
		c.note("the incumbent has no version, so it may have changed without masterwork noticing. " +
			"The gate's reuse does not apply to it")
		return
	case t.Standing():
		// Its error rate is for each run, and it consults no ledger.
		t.Reuse = reuse.Terms{Age: t.Lock.Reuse, Lock: t.Lock.ID}
		return
	}
	t.Store = storeOf(t.Plan)
	journals := map[string]bool{}
	for _, s := range c.ledger.Under(t.Lock.ID) {
		if s.Journal == c.journal.ID() || hasExpired(c, s) {
			continue
		}
		why := ""
		switch {
		case s.Store == storeLost:
			why = "its stored plays were gone when " + s.Run + " began"
		case s.Store != t.Store:
			why = "the arm, the timeout or a scene's input differs from that in " + s.Run
		case !isKept(c, s):
			why = "the journal of " + s.Run + " is gone or altered"
			t.Store = storeLost
		}
		if why != "" {
			c.note("the incumbent is played again, since " + why)
			return
		}
		journals[s.Journal] = true
	}
	t.Reuse = reuse.Terms{Age: t.Lock.Reuse, Lock: t.Lock.ID, Journals: journals}
}

// storeOf covers all that is in the keys of the incumbent's plays, and that the lock leaves open.
func storeOf(p *plan.Plan) string {
	var cases []string
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			if !p.Added[c] {
				reach, _ := s.Reach(c) // without that, its plays have no key
				cases = append(cases, seal.Hash(reach...))
			}
		}
	}
	slices.Sort(cases)
	incumbent := p.Arms[0]
	parts := []string{incumbent.Hash, incumbent.Pinned(), p.Spec.Timeout.String(), seal.Hash(cases...)}
	return seal.Hash(append(parts, incumbent.HiddenSkills...)...)[:16]
}

// hasExpired reports whether all that a run played is too old to be reused. It is false for one that has not ended.
func hasExpired(c *Check, s *ledger.Start) bool {
	end := c.ledger.LastEnd(s.Journal)
	return end != nil && time.Since(end.Record.Date) > c.terms.Lock.Reuse
}

// isKept reports whether an earlier run's journal still holds all that the ledger saw in it.
func isKept(c *Check, s *ledger.Start) bool {
	journal, err := results.ReadJournal(filepath.Join(c.terms.Plan.Runs, s.Run))
	if err != nil {
		return false
	}
	defer journal.Close()
	end := c.ledger.LastEnd(s.Journal)
	return journal.ID() == s.Journal && (end == nil || journal.Extends(end.Mark))
}

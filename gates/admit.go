package gates

import (
	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Facts are what the ledger knows about a run that is about to start.
type Facts struct {
	Candidates int      // in this run
	Spent      int      // attempts, under this lock
	Seen       int      // cases whose results could have been known
	SeenIn     []string // the runs that showed them
	AllowSeen  bool
}

// Admit holds a run that would roll again, or apply a rule written after its results.
func (l *Lock) Admit(f Facts) error {
	newGate := hold.NewGate{Pilot: l.Pilot != ""}.Way()
	switch left := l.Attempts - f.Spent; {
	case left <= 0:
		return hold.Because(verdict.HeldAtGate, "no attempts are left under this gate: it allows %d, and %s started",
			l.Attempts, text.Count(f.Spent, "candidate")).
			Next(newGate)
	case left < f.Candidates:
		return hold.Because(verdict.HeldAtGate,
			"this run needs %s, one for each candidate, and the gate has %d of %d left",
			text.Count(f.Candidates, "attempt"), left, l.Attempts).
			Next("take candidates out of the spec (a candidate that already ran spends another attempt if you " +
				"leave it in); or " +
				newGate)
	case f.Seen > 0 && !f.AllowSeen:
		fresh := "use " + hold.FreshCases + " and freeze again"
		if f.Spent > 0 {
			fresh = newGate
		} else if l.Pilot != "" {
			fresh = "use " + hold.FreshCases + ", play the pilot on them, and freeze again"
		}
		return hold.Because(verdict.HeldAtGate, "%s of this grid already played outside this gate, in %s. "+
			"So the rule or the candidate could have been chosen to fit those results",
			text.Count(f.Seen, "case"), text.List(f.SeenIn, 3)).
			Next(fresh + `; or, if you accept the stamp cases_seen, give your reason in the spec as allow_seen: "..."`)
	}
	return nil
}

// Recount holds an acceptance that does not survive the error rate being split
// over every start. Two branches can each spend the same attempt.
func Recount(record *results.Record, spent int) error {
	overspent := record.Attempts > 0 && spent > record.Attempts
	for _, row := range record.Rules {
		accept, _ := bands.Levels(row.Look, row.Looks, spent, 1)
		passed := row.ArmVerdict == verdict.Accepted || row.ArmVerdict == verdict.NeedsSignature
		if overspent && passed && row.PAccept != nil && *row.PAccept > accept {
			return hold.Because(verdict.HeldAtGate,
				"%d candidates started under a gate that allows %d. With the error rate shared among them all, "+
					"%s in %s no longer passes the rule %s (p = %.2g, above %.2g)",
				spent, record.Attempts, row.Arm, record.Run, row.Rule, *row.PAccept, accept).
				Next("do not act on that verdict; to test the candidate again, " + hold.NewGate{}.Way())
		}
	}
	return nil
}

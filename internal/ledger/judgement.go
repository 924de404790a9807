package ledger

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Judgement is what a gate made of one candidate in one run.
type Judgement struct {
	*End
	Arm     string // its name in that run
	Verdict verdict.Verdict
	// Overruled is the decision that set a rejection aside, or nil.
	Overruled *Decision
}

// Judgements returns every verdict on the arm with this hash as a candidate, oldest first.
// A pass that was never played is none.
func (l *Ledger) Judgements(hash string) []Judgement {
	return judgements(l, hash, func(string) bool { return true })
}

// JudgementsAt is [Ledger.Judgements] for the arm as it played at one commit. An empty one stands for the work tree.
func JudgementsAt(l *Ledger, hash, commit string) []Judgement {
	return judgements(l, hash, func(played string) bool { return played == commit })
}

func judgements(l *Ledger, hash string, atCommit func(string) bool) (all []Judgement) {
	for _, e := range l.Ends {
		j, judged := judgementIn(e, hash, atCommit)
		if !judged {
			continue
		}
		// Replacing a run's labels withdraws its verdict, but must not erase a rejection.
		if e != l.LastVerdict(e.Journal) && j.Verdict != verdict.Rejected {
			continue
		}
		// Nor must carrying the run on for another candidate.
		rejected := func(earlier Judgement) bool {
			return earlier.Journal == e.Journal && earlier.Verdict == verdict.Rejected
		}
		if j.Verdict != verdict.Rejected && slices.ContainsFunc(all, rejected) {
			continue
		}
		j.Overruled = overruling(l.Decisions, e.Journal, hash)
		all = slices.DeleteFunc(all, func(earlier Judgement) bool { return earlier.Journal == e.Journal })
		all = append(all, j)
	}
	return all
}

// judgementIn finds an arm in an ending. If it played under several names, a rejection of any counts.
func judgementIn(e *End, hash string, atCommit func(string) bool) (j Judgement, judged bool) {
	for _, row := range e.Record.Rules {
		played := row.Rule != "" && row.ArmVerdict != "" && !stamp.Has(row.Stamps, stamp.Unchanged)
		if !played || e.Record.Hashes["arms."+row.Arm] != hash || !atCommit(e.Commit(row.Arm)) {
			continue
		}
		if !judged || row.ArmVerdict == verdict.Rejected || j.Verdict == verdict.Unresolved {
			j = Judgement{End: e, Arm: row.Arm, Verdict: row.ArmVerdict}
		}
		judged = true
	}
	return j, judged
}

func overruling(decisions []*Decision, journal, hash string) *Decision {
	for _, d := range decisions {
		if d.Hash == hash && slices.Contains(d.Overrules, journal) {
			return d
		}
	}
	return nil
}

// Simulated reports whether the run was, and so says nothing about a real model.
func (j Judgement) Simulated() bool { return stamp.Has(j.Record.Stamps, stamp.Simulated) }

// Rejects reports whether this is a rejection that counts: of a real run, and not overruled.
func (j Judgement) Rejects() bool {
	return j.Verdict == verdict.Rejected && !j.Simulated() && j.Overruled == nil
}

// OnlyShortOfGain reports whether all that a rejection showed is that the arm is not better by enough.
// Any other showed it to be worse, or outside a floor or a ceiling, or a person refused to sign.
func (j Judgement) OnlyShortOfGain() bool {
	refused := func(s results.Signature) bool { return s.Arm == j.Arm && s.Refused }
	showsFault := func(row results.Row) bool {
		asksGain := row.Test == verdict.Beats || row.Test == verdict.BeatsBy
		return row.Arm == j.Arm && row.Outcome == verdict.Rejected && (row.Worse || !asksGain)
	}
	return !slices.ContainsFunc(j.Record.Signatures, refused) && !slices.ContainsFunc(j.Record.Rules, showsFault)
}

// Stamps are those of the arm's own rows.
func (j Judgement) Stamps() (stamps []string) {
	for _, row := range j.Record.Rules {
		if row.Arm == j.Arm {
			stamps = stamp.Add(stamps, row.Stamps...)
		}
	}
	return stamps
}

// Reason is the part of the run's reason that speaks of this arm.
func (j Judgement) Reason() string {
	ofOthers := func(line string) bool { return !strings.HasPrefix(line, j.Arm+", rule ") }
	return strings.Join(slices.DeleteFunc(strings.Split(j.Record.Reason, "\n"), ofOthers), "\n")
}

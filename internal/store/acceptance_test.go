package store

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestAnArmIsAcceptedOnlyWhileTheLedgerUpholdsIt(t *testing.T) {
	l, err := ledger.Read(t.TempDir())
	require.NoError(t, err)
	end := func(journal string, record *results.Record) {
		_, err := l.AddEnd(journal, results.Mark{}, record)
		require.NoError(t, err)
	}
	why := func(hash string) error {
		_, err := Accepted(l, l.Judgements(hash))
		return err
	}
	row := func(arm string, v verdict.Verdict, p float64) results.Row {
		return results.Row{Arm: arm, Rule: "better", ArmVerdict: v, Look: 1, Looks: 1, PAccept: &p}
	}
	hashes := map[string]string{"lock": "lock", "arms.clear": "c", "arms.narrow": "n"}
	both := &results.Record{
		Run: "trial", Verdict: verdict.Accepted, Attempts: 2, Hashes: hashes,
		Rules: []results.Row{row("clear", verdict.Accepted, 1e-6), row("narrow", verdict.Accepted, 0.012)},
	}
	require.ErrorIs(t, why("c"), ErrNeverDecided)

	require.NoError(t, l.Start(ledger.Start{Journal: "ours", Lock: "lock", Candidates: []string{"c", "n"}}))
	end("ours", both)
	require.NoError(t, why("n"))

	// Another branch spends a third attempt, which the narrow pass does not survive.
	require.NoError(t, l.Start(ledger.Start{Journal: "theirs", Lock: "lock", Candidates: []string{"x"}}))
	require.NoError(t, why("c"))
	require.ErrorContains(t, why("n"), "narrow in trial no longer passes")
	require.ErrorContains(t, Upheld(l, both, ""), "3 candidates started")
}

func TestWhichRejectionsCountAgainstAnAcceptance(t *testing.T) {
	record := func(v verdict.Verdict, test verdict.Test, change ...func(*results.Record)) *results.Record {
		r := &results.Record{
			Verdict: v,
			Hashes:  map[string]string{"arms.new": "hash"},
			Rules:   []results.Row{{Arm: "new", Rule: "rule", Test: test, Outcome: v, ArmVerdict: v}},
		}
		for _, f := range change {
			f(r)
		}
		return r
	}
	shownWorse := func(r *results.Record) { r.Rules[0].Worse = true }
	simulated := func(r *results.Record) { r.Stamps = []string{stamp.Simulated} }
	refused := func(r *results.Record) { r.Signatures = []results.Signature{{Arm: "new", Refused: true}} }
	ofAnotherArm := func(r *results.Record) { r.Hashes["arms.new"] = "other" }
	for name, c := range map[string]struct {
		other         *results.Record
		before, after bool // whether it counts, on that side of the acceptance
	}{
		"worse":                   {record(verdict.Rejected, verdict.Beats, shownWorse), true, true},
		"past the margin":         {record(verdict.Rejected, verdict.HoldsWithin), true, true},
		"below a floor":           {record(verdict.Rejected, verdict.AtLeast), true, true},
		"a refused signature":     {record(verdict.Rejected, verdict.Beats, refused), true, true},
		"not better by enough":    {record(verdict.Rejected, verdict.BeatsBy), false, true},
		"worse within the margin": {record(verdict.Accepted, verdict.HoldsWithin, shownWorse), false, false},
		"unresolved":              {record(verdict.Unresolved, verdict.Beats), false, false},
		"a simulated rejection":   {record(verdict.Rejected, verdict.Beats, shownWorse, simulated), false, false},
		"a simulated acceptance":  {record(verdict.Accepted, verdict.Beats, simulated), false, false},
		"another arm's":           {record(verdict.Rejected, verdict.Beats, shownWorse, ofAnotherArm), false, false},
	} {
		t.Run(name, func(t *testing.T) {
			accepted := record(verdict.Accepted, verdict.Beats)
			require.Equal(t, c.before, isHeld(t, ledgerOf(t, c.other, accepted)), "before")
			require.Equal(t, c.after, isHeld(t, ledgerOf(t, accepted, c.other)), "after")
		})
	}

	worse, accepted := record(verdict.Rejected, verdict.Beats, shownWorse), record(verdict.Accepted, verdict.Beats)
	t.Run("new labels erase no rejection", func(t *testing.T) {
		l := ledgerOf(t, worse, accepted)
		_, err := l.AddEnd("0", results.Mark{}, &results.Record{Verdict: verdict.Diagnostic})
		require.NoError(t, err)
		require.True(t, isHeld(t, l))
	})
	t.Run("overruling covers no later play of the same run", func(t *testing.T) {
		l := ledgerOf(t, worse, accepted)
		require.NoError(t, l.AddDecision(&ledger.Decision{Hash: "hash", Overrules: Rejections(l, worse, "hash")}))
		require.False(t, isHeld(t, l))
		_, err := l.AddEnd("again", results.Mark{}, worse)
		require.NoError(t, err)
		require.True(t, isHeld(t, l))
	})
	t.Run("without a real acceptance", func(t *testing.T) {
		l := ledgerOf(t, worse)
		_, err := Accepted(l, l.Judgements("hash"))
		require.ErrorIs(t, err, ErrRejected)
		l = ledgerOf(t, record(verdict.Accepted, verdict.Beats, simulated))
		_, err = Accepted(l, l.Judgements("hash"))
		require.ErrorIs(t, err, ErrSimulated)
	})
}

// ledgerOf ends one journal with each record. The journals are named by their places.
func ledgerOf(t *testing.T, records ...*results.Record) *ledger.Ledger {
	l, err := ledger.Read(t.TempDir())
	require.NoError(t, err)
	for i, record := range records {
		_, err := l.AddEnd(strconv.Itoa(i), results.Mark{}, record)
		require.NoError(t, err)
	}
	return l
}

func isHeld(t *testing.T, l *ledger.Ledger) bool {
	_, err := Accepted(l, l.Judgements("hash"))
	if err != nil {
		require.ErrorContains(t, err, "a rejection of the same arm stands")
	}
	return err != nil
}

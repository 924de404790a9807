package store

import (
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
		_, err := Accepted(l, hash)
		return err
	}
	row := func(arm string, v verdict.Verdict, p float64) results.Row {
		return results.Row{Arm: arm, ArmVerdict: v, Look: 1, Looks: 1, PAccept: &p}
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

	end("later", &results.Record{Hashes: hashes, Rules: []results.Row{row("clear", verdict.Rejected, 1)}})
	require.ErrorIs(t, why("c"), ErrRejected)

	end("rehearsal", &results.Record{Hashes: hashes, Rules: both.Rules, Stamps: []string{stamp.Simulated}})
	require.ErrorIs(t, why("c"), ErrSimulated)
}

package store

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// The decisions that the ledger's readers act on.
const (
	// Overrule sets a rejection aside.
	Overrule = "overrule"
	// Retire and Reject give a candidate up.
	Retire = "retire"
	Reject = "reject"
)

// Rejections returns the journals in which a run rejected the arm with this hash, and was not overruled.
// There are several if the run was played again from nothing.
func Rejections(l *ledger.Ledger, record *results.Record, hash string) (journals []string) {
	for _, j := range l.Judgements(hash) {
		if j.Rejects() && idOf(j.Record.Run) == idOf(record.Run) {
			journals = append(journals, j.Journal)
		}
	}
	return journals
}

// GivenUp reports whether the latest decision on a run's candidate was to retire or reject it.
func GivenUp(l *ledger.Ledger, record *results.Record, arm string) bool {
	for _, d := range slices.Backward(l.Decisions) {
		if idOf(d.Run) == idOf(record.Run) && d.Hash == record.Hashes["arms."+arm] {
			return d.Decide == Retire || d.Decide == Reject
		}
	}
	return false
}

// DecideCommand gives the command that records a decision on a run's candidate. The run's folder need not exist.
func DecideCommand(l *ledger.Ledger, record *results.Record, arm, choice string) string {
	dir := filepath.Join(filepath.Dir(l.Dir), workshop.Runs, record.Run)
	return hold.ByPerson("review", text.Path(dir), "--arm", arm, "--decide", choice)
}

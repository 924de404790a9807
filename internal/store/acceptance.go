package store

import (
	"errors"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Why [Accepted] says no. Each command has its own words for them, and its own way on.
var (
	ErrNeverDecided = errors.New("the ledger shows no acceptance of the arm")
	ErrRejected     = errors.New("the arm was last rejected")
	ErrSimulated    = errors.New("the arm was accepted only in a simulated run")
)

// Upheld recounts the attempts under a record's lock. It returns a [verdict.Hold] if the arm's
// acceptance does not survive that. An empty arm stands for every candidate.
func Upheld(l *ledger.Ledger, record *results.Record, arm string) error {
	own := *record
	if arm != "" {
		own.Rules = slices.DeleteFunc(slices.Clone(own.Rules), func(row results.Row) bool { return row.Arm != arm })
	}
	spent, _ := l.Spent(own.Hashes["lock"], "")
	return gates.Recount(&own, spent)
}

// Accepted returns no error if the ledger now shows the arm with this hash as accepted.
// Otherwise the error is one of this package's, or the hold that [Upheld] gives.
// The record is the latest that accepted or rejected the arm, and is nil only with [ErrNeverDecided].
func Accepted(l *ledger.Ledger, hash string) (*results.Record, error) {
	end, outcome := l.Judgement(hash)
	if end == nil {
		return nil, ErrNeverDecided
	}
	record := end.Record
	if outcome != verdict.Accepted {
		return record, ErrRejected
	}
	if stamp.Has(record.Stamps, stamp.Simulated) {
		return record, ErrSimulated
	}
	for _, row := range record.Rules {
		if record.Hashes["arms."+row.Arm] != hash {
			continue
		}
		if err := Upheld(l, record, row.Arm); err != nil {
			return record, err
		}
	}
	return record, nil
}

package store

import (
	"errors"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// NotUpheld has, by arm, the hold on each pass in a record that does not survive the ledger's recount.
func NotUpheld(l *ledger.Ledger, record *results.Record) map[string]*verdict.Hold {
	holds := map[string]*verdict.Hold{}
	if record.Attempts == 0 {
		return holds
	}
	recounted := map[string]bool{}
	for _, row := range record.Rules {
		if recounted[row.Arm] {
			continue
		}
		recounted[row.Arm] = true
		if h, held := errors.AsType[*verdict.Hold](Upheld(l, record, row.Arm)); held {
			holds[row.Arm] = h
		}
	}
	return holds
}

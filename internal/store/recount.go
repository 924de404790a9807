package store

import (
	"errors"

	"github.com/masterwork/masterwork/verdict"
)

// NotUpheld has, by arm, the hold on each pass in a summary's record that does not survive the ledger's recount.
func (s *Summary) NotUpheld() (map[string]*verdict.Hold, error) {
	holds := map[string]*verdict.Hold{}
	if s.Record.Attempts == 0 {
		return holds, nil
	}
	r := readFolder(s.Dir)
	if err := r.findLedger(s.Header.ID, ""); err != nil {
		return nil, err
	}
	for _, row := range s.Record.Rules {
		if h, held := errors.AsType[*verdict.Hold](Upheld(r.Ledger, s.Record, row.Arm)); held {
			holds[row.Arm] = h
		}
	}
	return holds, nil
}

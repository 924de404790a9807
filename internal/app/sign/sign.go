// Package sign records a person's answer to a rule that waits for one.
package sign

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Sign answers one rule of the run at path, and returns its new record and its
// folder. The signature's Arm may be empty when only one candidate waits.
//
// It trusts the ledger alone, since anyone can edit a run's folder, or delete it.
func Sign(path string, s results.Signature) (*results.Record, string, error) {
	s.By = text.Squeeze(s.By)
	s.Reason = text.Squeeze(s.Reason)
	if err := conclude.Attributed("a signature", s.By, s.Reason); err != nil {
		return nil, "", err
	}
	run, err := store.Edit(path, "")
	if err != nil {
		return nil, "", err
	}
	defer run.Close()
	end, err := run.Verdict()
	if err != nil {
		return nil, "", err
	}
	place := text.Path(run.Dir)
	if end == nil {
		return nil, "", fault.At(place, "the ledger has no verdict for this run").Hint("%s", onlySignatures)
	}
	rec := new(*end.Record)
	rec.Rules = slices.Clone(rec.Rules)
	if err := answer(rec, s); err != nil {
		return nil, "", fault.Within(place, err)
	}
	conclude.Gated(rec, place)
	signed := rec.Signatures[len(rec.Signatures)-1].Arm
	if err := store.Upheld(run.Ledger, rec, signed); err != nil {
		return nil, "", err
	}
	if err := run.Amend(end, rec); err != nil {
		return nil, "", err
	}
	// Another candidate's recount does not stop the signature, but the run's verdict may not be shown as sound.
	err = store.Upheld(run.Ledger, rec, "")
	if h, held := errors.AsType[*verdict.Hold](err); held {
		h.Reason = "the answer for " + signed + " is recorded, and stands. But " + h.Reason
	}
	return rec, run.Dir, err
}

const onlySignatures = "a rule can be signed only once, and only while the verdict is NEEDS_SIGNATURE"

// answer adds a signature to a record, with the outcome and the stamp that follow from it.
func answer(rec *results.Record, s results.Signature) error {
	row, err := waitingRow(rec, s)
	if err != nil {
		return err
	}
	s.Arm = row.Arm
	s.Date = time.Now().UTC().Truncate(time.Millisecond)
	rec.Date = s.Date
	conclude.Sign(rec, append(slices.Clone(rec.Signatures), s))
	return nil
}

// waitingRow returns the one row that a signature can be meant for.
func waitingRow(rec *results.Record, s results.Signature) (*results.Row, error) {
	var open []string
	var matches []*results.Row
	for i, r := range rec.Rules {
		if r.ArmVerdict != verdict.NeedsSignature || r.Outcome != verdict.NeedsSignature || r.Question == "" {
			continue
		}
		open = append(open, "--rule "+r.Rule+" --arm "+r.Arm)
		if r.Rule == s.Rule && (s.Arm == "" || s.Arm == r.Arm) {
			matches = append(matches, &rec.Rules[i])
		}
	}
	switch {
	case len(open) == 0:
		return nil, fault.New("the run is %s, and nothing in it waits for a signature", rec.Verdict).
			Hint("%s", onlySignatures)
	case len(matches) == 0:
		return nil, fault.New("the rule %q does not wait for a signature there", s.Rule).
			Hint("these do: %s", strings.Join(open, ", "))
	case len(matches) > 1:
		return nil, fault.New("%d candidates wait for the rule %q", len(matches), s.Rule).
			Hint("sign for one at a time: %s", strings.Join(open, ", "))
	}
	return matches[0], nil
}

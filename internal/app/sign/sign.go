// Package sign records a person's answer to a rule that waits for one.
package sign

import (
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Sign answers one rule of the run at path, and returns its new record and its
// folder. The signature's Arm may be empty when only one candidate waits.
//
// It trusts the ledger alone, since anyone can edit a run's folder, or delete it.
func Sign(path string, s results.Signature) (*results.Record, string, error) {
	s.By, s.Reason = text.Squeeze(s.By), text.Squeeze(s.Reason)
	if err := conclude.Attributed("a signature", s.By, s.Reason); err != nil {
		return nil, "", err
	}
	run, err := ledger.OpenRun(path)
	if err != nil {
		return nil, "", err
	}
	defer run.Close()
	place := text.Path(run.Dir)
	if run.End == nil {
		return nil, "", fault.At(place, "the ledger has no verdict for this run").Hint("%s", onlySignatures)
	}
	rec := new(*run.End.Record)
	rec.Rules = slices.Clone(rec.Rules)
	if err := answer(rec, s); err != nil {
		return nil, "", fault.Within(place, err)
	}
	conclude.Gated(rec, place)
	spent, _ := run.Ledger.Spent(rec.Hashes["lock"], "")
	if err := gates.Recount(rec, spent); err != nil {
		return nil, "", err
	}
	return rec, run.Dir, run.Amend(rec)
}

const onlySignatures = "a signature answers NEEDS_SIGNATURE once, and can change no other verdict"

func answer(rec *results.Record, s results.Signature) error {
	var open []string
	var matches []int
	for i, r := range rec.Rules {
		if r.ArmVerdict != verdict.NeedsSignature || r.Outcome != verdict.NeedsSignature || r.Question == "" {
			continue
		}
		open = append(open, "--rule "+r.Rule+" --arm "+r.Arm)
		if r.Rule == s.Rule && (s.Arm == "" || s.Arm == r.Arm) {
			matches = append(matches, i)
		}
	}
	switch {
	case len(open) == 0:
		return fault.New("the run is %s, and nothing in it waits for a signature", rec.Verdict).Hint("%s", onlySignatures)
	case len(matches) == 0:
		return fault.New("the rule %q does not wait for a signature there", s.Rule).Hint("these do: %s", strings.Join(open, ", "))
	case len(matches) > 1:
		return fault.New("%d candidates wait for the rule %q", len(matches), s.Rule).Hint("sign for one at a time: %s", strings.Join(open, ", "))
	}
	row := &rec.Rules[matches[0]]
	if row.Outcome = verdict.Accepted; s.Refused {
		row.Outcome = verdict.Rejected
	}
	s.Arm, s.Date = row.Arm, time.Now().UTC().Truncate(time.Millisecond)
	rec.Signatures, rec.Date = append(slices.Clone(rec.Signatures), s), s.Date
	for i, r := range rec.Rules {
		if r.Arm == s.Arm && !slices.Contains(r.Stamps, conclude.Signed) {
			rec.Rules[i].Stamps = append(slices.Clone(r.Stamps), conclude.Signed)
		}
	}
	return nil
}

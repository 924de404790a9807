package review

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/app/improve"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// promotable holds a candidate that the ledger does not now show as accepted.
func (r *Review) promotable(c *Candidate) error {
	var why string
	next := "keep the incumbent; you may still decide " + strings.Join(remarks, ", ")
	switch {
	case stamp.Has(r.Record.Stamps, stamp.Simulated):
		why = "its run was simulated, and says nothing about a real model"
		next = store.TestForReal(r.Ledger, r.Record, r.Workshop)
	case c.Verdict == verdict.NeedsSignature:
		why = "it waits for a signature"
		next = r.signingSteps(c)
	case c.Verdict != verdict.Accepted:
		why = "it is " + string(c.Verdict) + ", and only an ACCEPTED candidate can be"
	case stamp.Has(c.Stamps, stamp.Unchanged):
		why = "it is the incumbent under another name"
	case c.Hold != nil:
		return c.Hold
	default:
		return nil
	}
	return hold.Because(verdict.HeldAtGate, "%s cannot be promoted: %s", c.Name, why).Next(next)
}

func (r *Review) signingSteps(c *Candidate) string {
	steps := "a person answers, with their own name and reason:"
	for _, row := range r.Record.Rules {
		if row.Arm == c.Name && row.Outcome == verdict.NeedsSignature {
			steps += "\n" + hold.ByPerson("sign", text.Path(r.Dir), "--rule", row.Rule, "--arm", c.Name)
		}
	}
	return steps
}

// measured loads the incumbent and a candidate as they now are, and holds unless that is as they played.
func (r *Review) measured(c *Candidate) (*plan.Plan, error) {
	spec, err := r.specOfBoth(c)
	if err != nil {
		return nil, err
	}
	if incumbent := spec.Arms[0]; incumbent.Ref != "" {
		return nil, fault.At(incumbent.Place, "has a ref, so its files come from git").
			Hint("promote the candidate by merging it")
	}
	p, err := plan.Arms(spec, filepath.Dir(r.Dir))
	if err != nil {
		return nil, err
	}
	for _, a := range p.Arms {
		otherCommit := a.HasUnlisted() && a.Pinned() != r.decided.Commit(a.Name)
		if a.Hash != r.Record.Hashes["arms."+a.Name] || otherCommit {
			return nil, r.armChanged(a.Name)
		}
	}
	if err := admit.SamePrices(r.Record, p, r.Dir, func(string) {}); err != nil {
		return nil, err
	}
	if due := admit.Due(p); len(due) > 0 {
		piece := text.Path(due[0].Path)
		return nil, hold.Because(verdict.HeldAtSeal, "the piece that was measured, %s, is gone", piece).
			Next("restore it")
	}
	sealed, _, err := admit.Sealed(p, r.Ledger)
	return sealed, err
}

// specOfBoth is the run's spec as it now is, with only the incumbent and this candidate.
func (r *Review) specOfBoth(c *Candidate) (*specs.Spec, error) {
	if r.Record.Spec == "" {
		return nil, fault.At(text.Path(r.Dir), "was made without a spec, so it has no incumbent's file to write").
			Hint("deploy the candidate by hand")
	}
	spec, err := specs.Load(filepath.Join(r.workshop(), filepath.FromSlash(r.Record.Spec)))
	if err != nil {
		return nil, err
	}
	incumbent := spec.Arms[0]
	if i := slices.IndexFunc(spec.Arms, func(a specs.Arm) bool { return a.Name == c.Name }); i >= 0 {
		spec.Arms = []specs.Arm{incumbent, spec.Arms[i]}
		return spec, nil
	}
	if len(c.Lineage) == 0 {
		return nil, r.armChanged(c.Name)
	}
	// A search made it, so it stands in the ledger and not in the spec.
	revision, err := improve.Revision(incumbent, c.Lineage[0], filepath.Dir(r.Dir))
	if err != nil {
		return nil, errors.Join(r.armChanged(specs.Incumbent), err)
	}
	revision.Name = c.Name
	spec.Arms = []specs.Arm{incumbent, revision}
	return spec, nil
}

func (r *Review) armChanged(name string) error {
	return hold.Because(verdict.HeldAtMeasurement,
		"the arm %s is no longer the one that %s measured, so nothing was promoted", name, r.Record.Run).
		Next("if this candidate has not been promoted already, restore that arm; " +
			"or, to measure the two as they now are, " + store.TestAgain(r.Ledger, r.Record))
}

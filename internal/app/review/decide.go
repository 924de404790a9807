package review

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

const promotion = "promote"

// remarks are the decisions that are open for any candidate.
var remarks = []string{"revise", "incubate", store.Retire, store.Reject}

// Choices are what a person may decide. Only the first changes anything but the ledger.
var Choices = slices.Concat([]string{promotion}, remarks, []string{store.Overrule})

// Decide records a decision on the one candidate that it can be meant for.
// After a promotion, edits are what the person has yet to put in the spec.
func (r *Review) Decide(choice, by, reason string) (d *ledger.Decision, edits string, err error) {
	if !slices.Contains(Choices, choice) {
		return nil, "", fault.New("--decide cannot be %q", choice).Hint("write one of %s", strings.Join(Choices, ", "))
	}
	by = text.Squeeze(by)
	reason = text.Squeeze(reason)
	if err := conclude.Attributed("a decision", by, reason); err != nil {
		return nil, "", err
	}
	c, err := r.meantFor(choice)
	if err != nil {
		return nil, "", err
	}
	d = &ledger.Decision{
		Run: r.Record.Run, Arm: c.Name, Hash: c.Hash, Incumbent: r.Record.Hashes["arms."+specs.Incumbent],
		Verdict: c.Verdict, Stamps: c.Stamps, Decide: choice, By: by, Reason: reason,
	}
	if choice == store.Overrule {
		d.Overrules = store.Rejections(r.Ledger, r.Record, c.Hash)
		if len(d.Overrules) == 0 {
			return nil, "", fault.At(text.Path(r.Dir), "has no rejection of %s to overrule", c.Name).
				Hint("give the run that rejected it, which %s lists", text.Command("log", "--verdict", "REJECTED"))
		}
	}
	if choice != promotion {
		return d, "", r.Ledger.AddDecision(d)
	}
	if err := r.promotable(c); err != nil {
		return nil, "", err
	}
	edits, err = r.promote(c, d)
	return d, edits, err
}

// meantFor returns the only accepted candidate, or the only one if none was accepted.
// A promotion is of the chosen one, under a gate that chooses. To overrule, it looks for a rejected one.
func (r *Review) meantFor(choice string) (*Candidate, error) {
	chosen := slices.IndexFunc(r.Candidates, func(c *Candidate) bool { return c.Name == r.Record.Chosen })
	if choice == promotion && chosen >= 0 {
		return r.Candidates[chosen], nil
	}
	wanted := verdict.Accepted
	if choice == store.Overrule {
		wanted = verdict.Rejected
	}
	among := slices.DeleteFunc(slices.Clone(r.Candidates), func(c *Candidate) bool { return c.Verdict != wanted })
	if len(among) == 0 {
		if choice == promotion {
			return r.Candidates[0], nil // whichever was meant, it will be refused
		}
		among = r.Candidates
	}
	if len(among) == 1 {
		return among[0], nil
	}
	var flags []string
	for _, c := range among {
		flags = append(flags, "--arm "+c.Name)
	}
	return nil, fault.At(text.Path(r.Dir), "has %d candidates that this could be meant for", len(among)).
		Hint("name one: %s", strings.Join(flags, ", "))
}

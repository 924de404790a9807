package review

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Choices are what a person may decide. Only the first changes anything but the ledger.
var Choices = []string{"promote", "revise", "incubate", "retire", "reject"}

// Decide records a decision on the one candidate that it can be meant for.
// After a promotion, edits are what the person has yet to put in the spec.
func (r *Review) Decide(choice, by, reason string) (d *ledger.Decision, edits string, err error) {
	if by, reason = text.Squeeze(by), text.Squeeze(reason); !slices.Contains(Choices, choice) {
		return nil, "", fault.New("--decide cannot be %q", choice).Hint("write one of %s", strings.Join(Choices, ", "))
	} else if err := conclude.Attributed("a decision", by, reason); err != nil {
		return nil, "", err
	}
	among := slices.DeleteFunc(slices.Clone(r.Candidates), func(c *Candidate) bool { return c.Verdict != verdict.Accepted })
	if len(among) == 0 {
		among = r.Candidates
	}
	if len(among) > 1 && (choice != Choices[0] || among[0].Verdict == verdict.Accepted) {
		var flags []string
		for _, c := range among {
			flags = append(flags, "--arm "+c.Name)
		}
		return nil, "", fault.At(text.Path(r.Dir), "has %d candidates that this could be meant for", len(among)).Hint("name one: %s", strings.Join(flags, ", "))
	}
	c := among[0]
	d = &ledger.Decision{
		Run: r.Record.Run, Arm: c.Name, Hash: c.Hash, Incumbent: r.Record.Hashes["arms."+specs.Incumbent],
		Verdict: c.Verdict, Stamps: c.Stamps, Decide: choice, By: by, Reason: reason,
	}
	if choice != Choices[0] {
		return d, "", r.Ledger.AddDecision(d)
	}
	if err := r.promotable(c); err != nil {
		return nil, "", err
	}
	edits, err = r.promote(c, d)
	return d, edits, err
}

package conclude

import (
	"slices"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Sign gives a record the answers that people have given to its rules. [Gated] must follow.
func Sign(rec *results.Record, signatures []results.Signature) {
	rec.Signatures = signatures
	for i, row := range rec.Rules {
		for _, s := range signatures {
			if s.Arm != row.Arm {
				continue
			}
			rec.Rules[i].Stamps = stamp.Add(slices.Clone(row.Stamps), stamp.Signed)
			switch {
			case s.Rule != row.Rule:
			case s.Refused:
				rec.Rules[i].Outcome = verdict.Rejected
			case row.Outcome == verdict.NeedsSignature:
				rec.Rules[i].Outcome = verdict.Accepted
			}
		}
	}
}

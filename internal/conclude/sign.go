package conclude

import (
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Sign gives a record the answers that people have given to its rules. [Gated] must follow.
func Sign(rec *results.Record, signatures []results.Signature) {
	rec.Signatures = signatures
	for i, row := range rec.Rules {
		for _, s := range signatures {
			if s.Arm != row.Arm || s.Rule != row.Rule {
				continue
			}
			if s.Refused {
				rec.Rules[i].Outcome = verdict.Rejected
			} else if row.Outcome == verdict.NeedsSignature {
				rec.Rules[i].Outcome = verdict.Accepted
			}
		}
	}
}

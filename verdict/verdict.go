// Package verdict turns rules and numbers into a decision.
//
// Start with [Rule.Decide]. When in doubt it withholds: a value that is absent
// counts against whichever verdict is being tested. It reads no files and
// prints nothing.
package verdict

import (
	"slices"
	"strings"
)

// A Verdict is the outcome of a rule, a candidate or a run.
type Verdict string

// The verdicts. A held run waits for something absent: it neither passed nor failed.
const (
	Accepted       Verdict = "ACCEPTED"
	NeedsSignature Verdict = "NEEDS_SIGNATURE"
	Unresolved     Verdict = "UNRESOLVED"
	Rejected       Verdict = "REJECTED"
	Complete       Verdict = "COMPLETE"
	Diagnostic     Verdict = "DIAGNOSTIC"
	// NoDurableResult ends a search of which no finalist was accepted.
	NoDurableResult Verdict = "NO_DURABLE_RESULT"

	HeldWithoutPurpose     Verdict = "HELD_WITHOUT_PURPOSE"
	HeldWithoutMeasurement Verdict = "HELD_WITHOUT_MEASUREMENT"
	HeldAtGate             Verdict = "HELD_AT_GATE"
	HeldAtMeasurement      Verdict = "HELD_AT_MEASUREMENT"
	HeldAtBudget           Verdict = "HELD_AT_BUDGET"
	HeldAtSetpoint         Verdict = "HELD_AT_SETPOINT"
	HeldAtSeal             Verdict = "HELD_AT_SEAL"
	HeldAtCompleteness     Verdict = "HELD_AT_COMPLETENESS"
	HeldForLabelling       Verdict = "HELD_FOR_LABELLING"
)

// Held reports whether the run stopped short of a decision.
func (v Verdict) Held() bool { return strings.HasPrefix(string(v), "HELD_") }

// Worst is a candidate's verdict, from the outcomes of its rules; and a run's under a standing gate.
func Worst(outcomes []Verdict) Verdict {
	return first(outcomes, Rejected, Unresolved, NeedsSignature, Accepted)
}

// Best is a run's verdict, from those of its candidates.
func Best(candidates []Verdict) Verdict {
	return first(candidates, Accepted, NeedsSignature, Unresolved, Rejected)
}

func first(among []Verdict, order ...Verdict) Verdict {
	for _, v := range order {
		if slices.Contains(among, v) {
			return v
		}
	}
	return Unresolved // nothing is accepted for want of rules
}

// A Hold is a refusal: what happened, and what to do next.
type Hold struct {
	Verdict Verdict
	Reason  string
	Next    string
}

func (h *Hold) Error() string { return string(h.Verdict) + ": " + h.Reason + "\nnext: " + h.Next }

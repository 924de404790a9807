package history

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A Filter is what a user asked to see, as typed. An empty field lets everything through.
type Filter struct {
	All      bool     // pilots, tries, distillations and a search's development runs too
	Verdicts []string // or their beginnings
	Name     string   // any part of a run's name or note
	Arm      string
	Since    string
}

// Select returns the entries that pass a filter, each with the candidates that
// do. A verdict is matched against each candidate's own, or else a rejection
// would hide behind a better candidate of the same run.
func (h *History) Select(f Filter) ([]Entry, error) {
	since, _, err := text.Span("--since", f.Since)
	if err != nil {
		return nil, err
	}
	wanted, err := h.verdicts(f.Verdicts)
	if err != nil {
		return nil, err
	}
	kept := []Entry{}
	for _, e := range h.Entries {
		if !f.passes(e) || e.Date.Before(since) {
			continue
		}
		e.Candidates = slices.DeleteFunc(slices.Clone(e.Candidates), func(c Candidate) bool {
			otherArm := f.Arm != "" && c.Arm != f.Arm
			otherVerdict := len(wanted) > 0 && !slices.Contains(wanted, string(c.Verdict))
			return otherArm || otherVerdict
		})
		if len(e.Candidates) > 0 {
			kept = append(kept, e)
		}
	}
	return kept, nil
}

// SelectAmendments returns those that pass a filter. One that asks for certain runs lets none through.
func (h *History) SelectAmendments(f Filter) ([]*ledger.Amendment, error) {
	since, _, err := text.Span("--since", f.Since)
	if err != nil || f.asksForRuns() {
		return nil, err
	}
	earlier := func(a *ledger.Amendment) bool { return a.Date.Before(since) }
	return slices.DeleteFunc(slices.Clone(h.Amendments), earlier), nil
}

func (f Filter) asksForRuns() bool { return len(f.Verdicts) > 0 || f.Name != "" || f.Arm != "" }

// passes reports whether an entry is of a kind and a name that were asked for.
func (f Filter) passes(e Entry) bool {
	aside := slices.Contains([]string{ledger.Pilot, ledger.Try, ledger.Develop, ledger.Distill}, e.Kind)
	if aside && !f.All {
		return false
	}
	holdsName := func(s string) bool { return strings.Contains(strings.ToLower(s), strings.ToLower(f.Name)) }
	return holdsName(e.Run) || holdsName(e.Note)
}

var known = []verdict.Verdict{
	verdict.Accepted, verdict.Rejected, verdict.Unresolved, verdict.NeedsSignature,
	verdict.Complete, verdict.Diagnostic, verdict.NoDurableResult, Unfinished,
	verdict.HeldWithoutPurpose, verdict.HeldWithoutMeasurement, verdict.HeldAtGate,
	verdict.HeldAtMeasurement, verdict.HeldAtSeal, verdict.HeldAtCompleteness,
	verdict.HeldForLabelling, verdict.HeldAtBudget, verdict.HeldAtSetpoint,
}

// verdicts spells out what was typed. A slip is refused, since an empty table
// would read as "that never happened".
func (h *History) verdicts(typed []string) (wanted []string, err error) {
	var choices []string
	for _, v := range known {
		choices = append(choices, string(v))
	}
	// A later masterwork may have written verdicts that this one lacks.
	for _, e := range h.Entries {
		if v := string(e.Verdict); v != "" && !slices.Contains(choices, v) {
			choices = append(choices, v)
		}
	}
	for _, word := range typed {
		prefix := strings.ToUpper(strings.TrimSpace(word))
		before := len(wanted)
		for _, v := range choices {
			if prefix != "" && strings.HasPrefix(v, prefix) {
				wanted = append(wanted, v)
			}
		}
		if len(wanted) == before {
			return nil, fault.At("--verdict", "no verdict begins with %q", word).
				Hint("%s", text.Suggest(word, append(choices, "HELD")))
		}
	}
	return wanted, nil
}

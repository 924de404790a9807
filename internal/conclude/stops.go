package conclude

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// stopped says where a candidate ended. It is empty for a fixed test that played to its end or to a look.
func stopped(rec *results.Record, arm string, v verdict.Verdict) string {
	s := rec.StopOf(arm)
	switch {
	case s == nil:
	case s.Futile:
		return fmt.Sprintf("futile at %d of %d: under a %.0f%% chance of acceptance",
			s.Units, s.Planned, 100*sequential.FutileBelow)
	case rec.Running:
		return fmt.Sprintf("%s after %s (%d planned)", v, text.Count(s.Units, "unit"), s.Planned)
	}
	return ""
}

// Unsettled names the candidates that ended UNRESOLVED under a gate that may let them be carried on.
func Unsettled(rec *results.Record) (arms []string) {
	for _, row := range rec.Rules {
		// More units would not make the absent scores of a slice known.
		hasDoubt := slices.ContainsFunc(rec.Rules, func(r results.Row) bool { return r.Arm == row.Arm && isInDoubt(r) })
		if row.ArmVerdict == verdict.Unresolved && rec.StopOf(row.Arm) != nil && !hasDoubt {
			arms = append(arms, row.Arm)
		}
	}
	return slices.Compact(arms)
}

// Reserve says how many units a gate has left.
func Reserve(units int) string { return text.Count(units, "unit") + " left in reserve" }

package conclude

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// stopped says where a candidate ended. It is empty for a fixed test that played to its end or to a look.
func stopped(rec *results.Record, s results.Stop, v verdict.Verdict) string {
	switch {
	case s.Futile:
		return fmt.Sprintf("futile at %d of %d: under a 5%% chance of acceptance", s.Units, s.Planned)
	case rec.Running:
		return fmt.Sprintf("%s after %s (%d planned)", v, text.Count(s.Units, "unit"), s.Planned)
	}
	return ""
}

// Reserve says how many units a gate has left.
func Reserve(units int) string { return text.Count(units, "unit") + " left in reserve" }

package admit

import (
	"errors"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
)

// FitCases refuses a case that a check could not score as it was meant to.
// An earlier version may have frozen such a case, so it also says how to get past the lock.
func FitCases(c *Check) error {
	unfit := scene.FirstUnfit(c.terms.Plan.Scenes)
	mistake, hasHint := errors.AsType[*fault.Error](unfit)
	if !hasHint || c.terms.Lock == nil {
		return unfit
	}
	return fault.At(mistake.Place, "%s", mistake.What).
		Hint("%s\n%s", mistake.Way, WaysNow(&c.terms).AfterTestChange())
}

// Package hold words a refusal: what stops the run, then the way on.
package hold

import (
	"errors"
	"fmt"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/verdict"
)

// Resume is the way on for a run that stopped in its grid.
const Resume = "run the same command again; finished cells are kept"

// AfterLoss puts the way out of a [chat.Loss] before the next step. For any other error it is that step alone.
func AfterLoss(err error, next string) string {
	loss, lost := errors.AsType[*chat.Loss](err)
	if !lost || loss.Way == "" {
		return next
	}
	return loss.Way + ", then " + next
}

// A Reason is a refusal that still needs its way on.
type Reason struct {
	verdict verdict.Verdict
	reason  string
}

// Because starts a refusal. It becomes an error only with [Reason.Next], so none can lack a way on.
func Because(v verdict.Verdict, format string, args ...any) Reason {
	return Reason{v, fmt.Sprintf(format, args...)}
}

// Next completes the refusal with what to do about it.
func (r Reason) Next(way string) *verdict.Hold {
	return &verdict.Hold{Verdict: r.verdict, Reason: r.reason, Next: way}
}

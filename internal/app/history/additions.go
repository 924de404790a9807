package history

import (
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
)

// An Addition is one time that extend --reserve gave a lock more cases.
type Addition struct {
	Date  time.Time `json:"date"`
	Spec  string    `json:"spec"` // its name
	Lock  string    `json:"lock"`
	Added int       `json:"added"`
}

func additions(l *ledger.Ledger) (all []Addition) {
	for _, x := range l.Extensions {
		if x.Journal == "" {
			all = append(all, Addition{Date: x.Date, Spec: x.Run, Lock: x.Lock, Added: len(x.Added)})
		}
	}
	return all
}

// SelectAdditions returns those that pass a filter. One that asks for certain runs lets none through.
func (h *History) SelectAdditions(f Filter) ([]Addition, error) {
	since, _, err := text.Span("--since", f.Since)
	if err != nil || f.asksForRuns() {
		return nil, err
	}
	earlier := func(a Addition) bool { return a.Date.Before(since) }
	return slices.DeleteFunc(slices.Clone(h.Additions), earlier), nil
}

package admit

import (
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/ledger"
)

// Revised returns the candidates of a journal that first started after another had ended under the same lock.
// Whoever wrote them may have seen where that other one went wrong. A hold is an ending too, since it shows scores.
func Revised(l *ledger.Ledger, journal string) (candidates []string) {
	own := l.StartOf(journal)
	if own == nil || own.Lock == "" {
		return nil
	}
	firstStart := map[string]time.Time{}
	for _, s := range l.Under(own.Lock) {
		for _, hash := range s.Candidates {
			if _, known := firstStart[hash]; !known {
				firstStart[hash] = s.Date
			}
		}
	}
	for _, hash := range own.Candidates {
		endedBefore := func(e *ledger.End) bool {
			s := l.StartOf(e.Journal)
			return s != nil && s != own && s.Lock == own.Lock && e.Record.Date.Before(firstStart[hash])
		}
		if slices.ContainsFunc(l.Ends, endedBefore) {
			candidates = append(candidates, hash)
		}
	}
	return candidates
}

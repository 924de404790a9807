package ledger

import (
	"time"
)

// An Amendment is a person's reason for changing the test under a standing gate, such as an expected answer.
// The rules stay as they were.
type Amendment struct {
	Format int       `json:"format"`
	Date   time.Time `json:"date"`
	Gate   string    `json:"gate"` // from the workshop
	// From is the lock that was replaced, and To is the one that took its place.
	From    Freezing `json:"from"`
	To      Freezing `json:"to"`
	Changes []string `json:"changes"`
	By      string   `json:"by"`
	Reason  string   `json:"reason"`
}

// A Freezing names one lock as it was written. A change that is undone gives the old id, but a new time.
type Freezing struct {
	Lock   string    `json:"lock"`
	Frozen time.Time `json:"frozen"`
}

func (f Freezing) is(other Freezing) bool {
	return f.Lock == other.Lock && f.Frozen.Equal(other.Frozen)
}

// AddAmendment records an amendment, and returns the path of its entry.
func (l *Ledger) AddAmendment(name string, a *Amendment) (path string, err error) {
	a.Format = format
	a.Date = time.Now().UTC()
	l.Amendments = append(l.Amendments, a)
	if err := write(l, a.Date, name, amendmentEnding, a); err != nil {
		return "", err
	}
	return lastPath(l), nil
}

// Steps returns those of the amendments that lead from one lock of a gate to another, in order, or nil if none do.
func Steps(amendments []*Amendment, gate string, from, to Freezing) []*Amendment {
	// A merge can leave amendments that lead nowhere, so every way is tried, and each amendment once.
	tried := map[*Amendment]bool{}
	var search func(from Freezing) []*Amendment
	search = func(from Freezing) []*Amendment {
		for _, a := range amendments {
			if tried[a] || a.Gate != gate || !a.From.is(from) {
				continue
			}
			tried[a] = true
			if a.To.is(to) {
				return []*Amendment{a}
			}
			if rest := search(a.To); rest != nil {
				return append([]*Amendment{a}, rest...)
			}
		}
		return nil
	}
	return search(from)
}

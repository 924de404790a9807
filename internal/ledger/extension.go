package ledger

import (
	"slices"
	"time"

	"github.com/masterwork/masterwork/results"
)

// An Extension carries a run on after its verdict, within the same attempt.
// extend writes one that adds units, and run --continue one that adds none.
// extend --reserve writes one that has no journal, and only gives the lock more cases.
type Extension struct {
	Format  int       `json:"format"`
	Date    time.Time `json:"date"`
	ID      string    `json:"id"`
	Run     string    `json:"run"`
	Journal string    `json:"journal"`
	Lock    string    `json:"lock"`
	// After is the journal's mark at the verdict that is carried on.
	After results.Mark `json:"after"`
	Arms  []string     `json:"arms"` // the candidates that play on

	// Units join the run's grid, and Inputs are their fingerprints. Seen counts the cases that were not fresh.
	Units  Units  `json:"units,omitempty"`
	Inputs Inputs `json:"inputs,omitempty"`
	Seen   int    `json:"seen,omitempty"`
	// Added are the rows that were added to the cases. From now on they belong to the lock, for every attempt.
	Added Inputs `json:"added,omitempty"`
	// Pool counts all the units that the lock then has.
	Pool int `json:"pool,omitempty"`
}

// Look is the extension as the run's journal keeps it.
func (x *Extension) Look() results.Look {
	kept := &results.Extension{ID: x.ID, Arms: x.Arms, Units: x.Units.String(), Seen: x.Seen}
	return results.Look{Stopped: []string{}, Extension: kept}
}

// AddExtension records an extension, and returns the path of its entry.
func AddExtension(l *Ledger, x *Extension) (path string, err error) {
	x.Format = format
	x.Date = time.Now().UTC()
	l.Extensions = append(l.Extensions, x)
	if err := write(l, x.Date, x.Run, extensionEnding, x); err != nil {
		return "", err
	}
	return lastPath(l), nil
}

// ExtensionsOf returns those of a journal.
func ExtensionsOf(l *Ledger, journal string) []*Extension {
	return slices.DeleteFunc(slices.Clone(l.Extensions), func(x *Extension) bool { return x.Journal != journal })
}

// UnderWay returns the extensions that carry on a journal's latest verdict. It has then yet to reach its next.
// They go by the mark, which a signature leaves as it is.
func UnderWay(l *Ledger, journal string) []*Extension {
	end := l.LastVerdict(journal)
	return slices.DeleteFunc(ExtensionsOf(l, journal), func(x *Extension) bool {
		return end == nil || x.After != end.Mark
	})
}

// Batches returns the rows that were added under a lock, one set for each time.
func Batches(l *Ledger, lock string) (batches []Inputs) {
	for _, x := range l.Extensions {
		if x.Lock == lock && len(x.Added) > 0 {
			batches = append(batches, x.Added)
		}
	}
	return batches
}

// SeenInBatches counts the cases that were not fresh when rows were added under a lock.
func SeenInBatches(l *Ledger, lock string) (cases int) {
	for _, x := range l.Extensions {
		if x.Lock == lock && len(x.Added) > 0 {
			cases += x.Seen
		}
	}
	return cases
}

// Extended returns a start with the inputs that its run has taken since.
func Extended(l *Ledger, s *Start) *Start {
	for _, x := range ExtensionsOf(l, s.Journal) {
		wider := *s
		wider.Inputs = s.Inputs.Union(x.Inputs)
		s = &wider
	}
	return s
}

// Everything returns every start, each with the inputs that its run has taken since.
func Everything(l *Ledger) (starts []*Start) {
	for _, s := range l.Starts {
		starts = append(starts, Extended(l, s))
	}
	return starts
}

// Taken returns the units that are no longer fresh under a lock with a reserve, leaving out one journal's.
// A run that has no verdict may yet play all of its units.
func Taken(l *Ledger, lock, except string) map[uint64]bool {
	taken := map[uint64]bool{}
	for _, s := range l.Under(lock) {
		if s.Journal == except {
			continue
		}
		units := slices.Clone(s.Units)
		for _, x := range ExtensionsOf(l, s.Journal) {
			units = append(units, x.Units...)
		}
		end := l.LastVerdict(s.Journal)
		if end != nil && end.Record.Reserve != nil && len(UnderWay(l, s.Journal)) == 0 {
			units = units[:min(len(units), end.Record.Reserve.Taken)]
		}
		for _, unit := range units {
			taken[unit] = true
		}
	}
	return taken
}

// Reserve counts the units under a lock that no run has taken.
// planned is what an attempt plans, and frozen the reserve that the lock began with.
func Reserve(l *Ledger, lock string, planned, frozen int) int {
	starts := l.Under(lock)
	pool := 0
	for _, s := range starts {
		pool = max(pool, s.Pool)
	}
	for _, x := range l.Extensions {
		if x.Lock == lock {
			pool = max(pool, x.Pool)
		}
	}
	if len(starts) == 0 {
		return max(frozen, pool-planned)
	}
	return max(0, pool-len(Taken(l, lock, "")))
}

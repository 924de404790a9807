package reuse

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// Terms say which stored plays and labels a run may use.
type Terms struct {
	// Age is the most that they may have. With 0, none is used.
	Age time.Duration
	// Lock is set under a gate. Only those that the incumbent made under it are then used,
	// and only once a new reply has named their model.
	Lock string
	// Journals, unless it is nil, has the ids of the only ones to take from.
	Journals map[string]bool
}

// A Store is what one command may reuse. It is safe for concurrent use.
type Store struct {
	terms   Terms
	since   time.Time
	sources []*source

	mu    sync.Mutex
	found map[Key][]stored // the oldest first
	// latest has the name that each model last answered under, and heard those that this command has had a reply from.
	latest map[string]naming
	heard  map[string]bool
}

// A stored is an entry with its source.
type stored struct {
	entry
	*source
}

func (s stored) names() Served { return s.head.Served[s.served] }

// Open finds the journals among the runs that the terms allow. With save, it keeps any index that it had to make.
func Open(runs string, t Terms, save bool) *Store {
	s := &Store{terms: t, since: time.Now().Add(-t.Age)}
	s.found, s.latest, s.heard = map[Key][]stored{}, map[string]naming{}, map[string]bool{}
	if t.Age <= 0 {
		return s
	}
	for _, from := range findSources(runs, s.since, save) {
		for model, named := range from.head.Latest {
			if named.Date >= s.latest[model].Date {
				s.latest[model] = named
			}
		}
		allowed := (t.Lock == "" || from.head.Lock == t.Lock) && (t.Journals == nil || t.Journals[from.head.Journal])
		if allowed && from.head.Entries > 0 {
			s.sources = append(s.sources, from)
		}
	}
	return s
}

// Empty reports whether there is nothing to look for.
func (s *Store) Empty() bool { return len(s.sources) == 0 }

// Gated reports whether the run is under a gate.
func (s *Store) Gated() bool { return s.terms.Lock != "" }

// Find looks for these keys, all at once. The other methods know only those that it was given.
func (s *Store) Find(keys map[Key]bool) {
	found := map[Key][]stored{}
	for _, from := range s.sources {
		from.each(func(key Key) bool { return keys[key] }, func(e entry) {
			if e.date >= s.since.UnixMilli() && (e.ofIncumbent || !s.Gated()) {
				found[e.key] = append(found[e.key], stored{e, from})
			}
		})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, all := range found {
		slices.SortStableFunc(all, func(a, b stored) int { return cmp.Compare(a.date, b.date) })
		s.found[key] = all
	}
}

// DropIfManyFailed gives the store up if more than a few of the plays that were found are failures, and counts those.
// Under a gate they would count as absent, and so keep any candidate from passing.
func (s *Store) DropIfManyFailed() (failed int) {
	const few = 0.02
	for _, all := range s.found {
		if all[0].failed {
			failed++
		}
	}
	if float64(failed) <= few*float64(len(s.found)) {
		return 0
	}
	s.sources, s.found = nil, map[Key][]stored{}
	return failed
}

// Hear takes in the names in a new reply. What a model gave under another name is not used from then on.
// If the first reply of a model shows such a change, was and now are its two names.
func (s *Store) Hear(served Served) (was, now string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for model, name := range served {
		if before := s.latest[model].Name; !s.heard[model] && before != "" && before != name {
			was, now = before, name
		}
		s.latest[model] = naming{Name: name}
		s.heard[model] = true
	}
	return was, now
}

// first returns a key's first result from the models that now answer. checked says that a new reply has named them.
func (s *Store) first(key Key) (first stored, checked, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, candidate := range s.found[key] {
		current, heard := true, len(candidate.names()) > 0
		for model, name := range candidate.names() {
			current = current && s.latest[model].Name == name
			heard = heard && s.heard[model]
		}
		if current {
			return candidate, heard, true
		}
	}
	return stored{}, false, false
}

// Has reports whether a result is stored that will be used, unless a new reply names another model.
// versioned says that the user's version speaks for it, where its replies name no model.
func (s *Store) Has(key Key, versioned bool) bool {
	first, _, ok := s.first(key)
	return ok && (!s.Gated() || versioned || len(first.names()) > 0)
}

// take returns the result to use now, and its receipt's word on whether its model was checked.
func (s *Store) take(key Key, versioned bool) (first stored, unchecked, ok bool) {
	first, checked, ok := s.first(key)
	onItsVersion := ok && versioned && len(first.names()) == 0
	return first, !checked && !onItsVersion, ok && (!s.Gated() || checked || onItsVersion)
}

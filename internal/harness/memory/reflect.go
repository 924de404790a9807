package memory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/rank"
)

// mostWithEpisodes is the size at which a store takes no more episodes from the harness.
// Those come with every task, and would leave no room for what the model chooses to save.
const mostWithEpisodes = mostEntries * 9 / 10

// ErrCrowded is returned for an episode that there is no room for.
var ErrCrowded = fmt.Errorf("the memory holds %d entries or more, and the rest of its room is left to remember",
	mostWithEpisodes)

// Peek gives what a recall would, or "" if nothing matches. It changes nothing, so it is no use of a procedure.
// It leaves out the pinned facts, which are in view already.
func (s *Store) Peek(query string, similar rank.Similarity) string {
	cosines := s.cosines(query, similar)

	s.mu.Lock()
	defer s.mu.Unlock()
	// Time may have passed since the last call, but only a call may move the clock.
	view := &Store{settings: s.settings, entries: s.entries, now: s.nextTick()}
	live := slices.DeleteFunc(view.live(), func(e *entry) bool { return e.Pinned })
	var lines []string
	for _, h := range withLinks(view.matches(live, query, cosines), live, s.settings.Results) {
		lines = append(lines, h.entry.show(h.notes...))
	}
	return strings.Join(lines, "\n")
}

// An Episode is what came of one task. Its texts must fit in one entry.
type Episode struct{ Text, Tried, Decided, Learned string }

// Record saves an episode in place of the entry that earlier names, or else as a new one.
// It gives the entry's id, and the entry as a recall would show it.
func (s *Store) Record(earlier string, ep Episode) (id, shown string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tick()
	given := &entry{ID: earlier, Category: episode}
	given.Text, given.Tried, given.Decided, given.Learned = ep.Text, ep.Tried, ep.Decided, ep.Learned
	if earlier == "" && len(s.entries) >= mostWithEpisodes {
		return "", "", ErrCrowded
	}
	e, _, mistake := s.written(given, false, "")
	if mistake == nil {
		mistake = e.check()
	}
	if mistake != nil {
		return "", "", mistake
	}
	e.At = s.now
	return e.ID, e.show(), s.put(&e)
}

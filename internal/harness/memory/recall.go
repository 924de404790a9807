package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/rank"
)

const (
	// recencyWeight is the share of its score that an entry loses with age.
	recencyWeight = 0.3
	// leastCosine is what makes a match of an entry that shares no word with the query.
	leastCosine = 0.4
)

func (s *Store) recall(f *fields, similar rank.Similarity) (string, error) {
	f.only("query")
	query := f.text("query")
	if query == "" {
		f.fail(fault.New("there is no query").Hint(`write {"query": "words to look for"}`))
	} else if utf8.RuneCountInString(query) > mostLength {
		f.fail(fault.New("the query is longer than %d characters", mostLength).Hint("give a few words"))
	}
	if f.mistake != nil {
		return "", refusal{f.mistake}
	}
	cosines := s.cosines(query, similar)

	s.mu.Lock()
	defer s.mu.Unlock()
	live := s.live()
	var lines []string
	var used []*entry
	for _, h := range withLinks(s.matches(live, query, cosines), live, s.settings.Results) {
		e := *h.entry
		if e.Category == procedure {
			e.Uses, e.At = e.Uses+1, s.now
			used = append(used, &e)
		}
		lines = append(lines, e.show(h.notes...))
	}
	if err := s.put(used...); err != nil {
		return "", err
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing saved matches."), nil
}

// live are the entries that are not retired.
func (s *Store) live() []*entry {
	return slices.DeleteFunc(slices.Clone(s.entries), func(e *entry) bool {
		return e.Category == procedure && (e.fails() || s.now.Sub(e.At) > s.settings.RetireAfter)
	})
}

// cosines are keyed by text, since entries may change while similar waits for a server.
func (s *Store) cosines(query string, similar rank.Similarity) map[string]float64 {
	if similar == nil {
		return nil
	}
	s.mu.Lock()
	live := s.live()
	s.mu.Unlock()
	if len(live) == 0 || find(live, query) >= 0 {
		return nil
	}
	texts := make([]string, len(live))
	for i, e := range live {
		texts[i] = e.body
	}
	scores := similar(query, texts)
	if len(scores) != len(live) {
		return nil
	}
	cosines := make(map[string]float64, len(live))
	for i, score := range scores {
		if score > 0 { // which leaves out NaN too
			cosines[live[i].body] = min(score, 1)
		}
	}
	return cosines
}

// matches returns the relevant entries, best first. Recency multiplies
// relevance, so it cannot make a match of anything.
func (s *Store) matches(live []*entry, query string, cosines map[string]float64) (found []*entry) {
	documents := make([][]string, len(live))
	for i, e := range live {
		documents[i] = e.terms
	}
	scores := map[*entry]float64{}
	for i, words := range rank.BM25(queryTerms(query), documents) {
		e := live[i]
		cosine := cosines[e.body]
		if e.ID == query {
			found = append(found, e)
			scores[e] = math.Inf(1)
		} else if words > 0 || cosine >= leastCosine {
			recency := math.Exp2(-float64(s.now.Sub(e.At)) / float64(s.settings.HalfLife[e.Category]))
			found = append(found, e)
			scores[e] = (words + cosine) * (1 - recencyWeight + recencyWeight*recency)
		}
	}
	slices.SortStableFunc(found, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), b.At.Compare(a.At))
	})
	return found
}

// A hit is an entry in a result.
type hit struct {
	entry *entry
	notes []string
}

// withLinks follows each match with the entries linked to it, in either
// direction. Those get up to half the room, and more if the matches leave it.
func withLinks(matches, live []*entry, room int) (hits []hit) {
	add := func(e *entry, notes ...string) bool {
		fits := len(hits) < room && !slices.ContainsFunc(hits, func(h hit) bool { return h.entry == e })
		if fits {
			hits = append(hits, hit{e, notes})
		}
		return fits
	}
	for _, share := range []int{room / 2, room} {
		for _, match := range matches {
			if len(hits) == room {
				return hits
			}
			add(match)
			for _, e := range live {
				linked := slices.Contains(match.Links, e.ID) || slices.Contains(e.Links, match.ID)
				if linked && share > 0 && add(e, "linked to "+match.ID) {
					share--
				}
			}
		}
	}
	return hits
}

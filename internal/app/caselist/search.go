package caselist

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/results"
)

// Search marks, by row, the cases that have a phrase in their id or in a cell of one of these arms.
// It looks in questions, turns, replies, labels and reasons. Capitals make no difference.
func (t *Table) Search(phrase string, arms ...string) ([]bool, error) {
	m := matcher{phrase: appendLower(nil, phrase)}
	found := make([]bool, len(t.Cases))
	for row, c := range t.Cases {
		found[row] = m.matches(c.Name())
	}
	rows := rowFinder{table: t}
	look := func(key results.Key, first, second string) {
		if first == "" && second == "" || !slices.Contains(arms, key.Arm) {
			return
		}
		if row, known := rows.find(key); known && !found[row] {
			found[row] = m.matches(first) || m.matches(second)
		}
	}
	return found, t.source.each(nil, visitor{
		cell:  func(key results.Key, c *storedCell) { look(key, c.text, c.reason) },
		score: func(key results.Key, s *storedScore) { look(key, s.label, s.reason) },
		event: func(key results.Key, e *storedEvent) { look(key, e.tool, e.content) },
	})
}

// A matcher finds a phrase without allocating for each text, as strings.ToLower would.
type matcher struct{ phrase, lowered []byte }

func (m *matcher) matches(s string) bool {
	if s == "" {
		return false
	}
	m.lowered = appendLower(m.lowered[:0], s)
	return bytes.Contains(m.lowered, m.phrase)
}

func appendLower(to []byte, s string) []byte {
	start := len(to)
	to = append(to, s...)
	for i, c := range to[start:] {
		switch {
		case c >= utf8.RuneSelf:
			return append(to[:start+i], strings.ToLower(s[i:])...)
		case 'A' <= c && c <= 'Z':
			to[start+i] = c - 'A' + 'a'
		}
	}
	return to
}

package report

import (
	"crypto/sha256"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/text"
)

// Limits in bytes, which keep the page quick to open however much was said.
const (
	longestText  = 20_000
	shortestText = 200 // no text is cut below this, whatever the total
	allTexts     = 24 << 20
)

// A passage is a text, or its two ends, since answers tend to come last.
type passage struct {
	Head string `json:"h"`
	Cut  int    `json:"c,omitempty"` // bytes left out
	Tail string `json:"t,omitempty"`
}

func (p passage) size() int { return len(p.Head) + len(p.Tail) }

// within cuts a passage to at most limit bytes, between characters.
func (p passage) within(limit int) passage {
	if p.size() <= limit {
		return p
	}
	head, tail := p.Head, p.Tail
	if p.Cut == 0 {
		tail = head
	}
	end := len(text.Prefix(head, limit/2))
	start := max(0, len(tail)-limit/2)
	for start < len(tail) && !utf8.RuneStart(tail[start]) {
		start++
	}
	return passage{Head: head[:end], Cut: p.size() + p.Cut - end - len(tail[start:]), Tail: tail[start:]}
}

// A textPool holds each text once, since every arm is asked the same. Two texts
// have the same number only if they are equal in full. Number 0 is no text.
type textPool struct {
	list  []passage
	index map[[sha256.Size]byte]int
}

func newTextPool() *textPool {
	return &textPool{list: []passage{{}}, index: map[[sha256.Size]byte]int{}}
}

func (t *textPool) add(s string) int {
	if s == "" {
		return 0
	}
	hash := sha256.Sum256([]byte(s))
	n, known := t.index[hash]
	if !known {
		p := passage{Head: s}.within(longestText)
		p.Head, p.Tail = strings.Clone(p.Head), strings.Clone(p.Tail)
		n = len(t.list)
		t.index[hash] = n
		t.list = append(t.list, p)
	}
	return n
}

// fit cuts the longest texts until all fit the budget. It returns the length
// that they were cut to, and how many are not whole.
func (t *textPool) fit(budget int) (limit, cut int) {
	limit = longestText - sort.Search(longestText-shortestText, func(less int) bool {
		total := 0
		for _, p := range t.list {
			total += min(p.size(), longestText-less)
		}
		return total <= budget
	})
	for i, p := range t.list {
		t.list[i] = p.within(limit)
		if t.list[i].Cut > 0 {
			cut++
		}
	}
	return limit, cut
}

package proxy

import (
	"strconv"
	"sync"

	"github.com/masterwork/masterwork/seal"
)

// seeds gives each request a seed by how often it has been sent, so that an agent which asks again gets a new draw.
type seeds struct {
	ofCell int

	mu   sync.Mutex
	sent map[seal.Digest]*draws
}

// draws are those of one request.
type draws struct {
	count int
	// unanswered are the draws whose call failed. The next to ask gets one again, so that a fault changes nothing.
	unanswered []int
}

// take gives a seed, and what to call if that brings no reply.
func (s *seeds) take(request seal.Digest) (seed int, giveBack func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sent == nil {
		s.sent = map[seal.Digest]*draws{}
	}
	d := s.sent[request]
	if d == nil {
		d = &draws{}
		s.sent[request] = d
	}
	draw := d.count
	if len(d.unanswered) > 0 {
		draw, d.unanswered = d.unanswered[0], d.unanswered[1:]
	} else {
		d.count++
	}
	return s.seed(draw), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		d.unanswered = append(d.unanswered, draw)
	}
}

// seed lies in 1..2^31-1, as a cell's own does. The first draw has the cell's, as a model's request would.
func (s *seeds) seed(draw int) int {
	if draw == 0 {
		return s.ofCell
	}
	return int(seal.Sum(strconv.Itoa(s.ofCell), strconv.Itoa(draw)).Short()%(1<<31-1)) + 1
}

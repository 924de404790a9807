// Package interrupt lets a first Ctrl-C stop a run without cutting the cells in flight.
//
// Those cells are paid for, and cutting them could erase an outcome. The request travels in
// the context, so that it reaches every command that plays cells.
package interrupt

import (
	"context"
	"sync"
)

// A Switch ends a context, either at once or when the cells in flight have finished.
type Switch struct {
	cancel context.CancelFunc

	mu      sync.Mutex
	playing int
	asked   bool
}

type switchKey struct{}

// With returns a context that the switch ends.
func With(parent context.Context) (context.Context, *Switch) {
	ctx, cancel := context.WithCancel(parent)
	s := &Switch{cancel: cancel}
	return context.WithValue(ctx, switchKey{}, s), s
}

// Now ends the context at once.
func (s *Switch) Now() { s.cancel() }

// Gently ends the context once no cell is in flight. It reports whether that has to wait.
// Called a second time, it does not wait.
func (s *Switch) Gently() (waits bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	waits = s.playing > 0 && !s.asked
	s.asked = true
	if !waits {
		s.cancel()
	}
	return waits
}

// Playing says that cells are in flight until done is called.
func Playing(ctx context.Context) (done func()) {
	s, found := ctx.Value(switchKey{}).(*Switch)
	if !found {
		return func() {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.playing++
	return s.leave
}

func (s *Switch) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.playing--
	if s.asked && s.playing == 0 {
		s.cancel()
	}
}

// Asked reports whether no more cells should start.
func Asked(ctx context.Context) bool {
	s, found := ctx.Value(switchKey{}).(*Switch)
	if !found {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked
}

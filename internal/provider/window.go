package provider

import "math"

// probeAfter is the fewest replies between two tries at a level that was refused.
const probeAfter = 50

// A window is how many requests a server is trusted to take at once.
type window struct {
	size, most int
	wave       int // counts the cuts
	ceiling    int // the size at which the last wave began
	replies    int // since the size last changed
}

// open lifts the limit that the window began with. A size that refusals have cut stays.
func (w *window) open() {
	if w.size == w.most {
		w.size = math.MaxInt
	}
	w.most = math.MaxInt
}

// shrink halves what is in flight. Requests that left before the last cut say
// nothing of the new size, so a wave of refusals cuts once.
func (w *window) shrink(t ticket, flying int) {
	if t.wave == w.wave {
		w.size, w.ceiling, w.replies = max(1, min(w.size, flying)/2), t.size, 0
		w.wave++
	}
}

// grow adds one for each reply, but lingers under the level that was refused,
// since each try at it may waste a request and bring a wait for all.
func (w *window) grow(t ticket) {
	if t.wave != w.wave || w.size == w.most {
		return
	}
	w.replies++
	nextWasRefused := w.size+1 == w.ceiling
	if !nextWasRefused || w.replies >= max(probeAfter, 4*w.size) {
		w.size++
		w.replies = 0
	}
}

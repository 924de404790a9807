package results

import (
	"sync"

	"github.com/segmentio/encoding/json"
)

// An Entry is a play that is ready to be appended, with its scores if it has them yet.
type Entry struct{ raw *encoded }

// Prepare does the slow part of appending a play, and may be called concurrently.
func Prepare(play Play, scores []Score) Entry {
	e := spare.Get().(*encoded)
	e.play = play
	e.add(line{Play: &e.play})
	if scores != nil {
		e.scored = scored{play.Key, scores}
		e.add(line{Scored: &e.scored})
	}
	return Entry{e}
}

func entryOf(lines ...line) Entry {
	e := spare.Get().(*encoded)
	for _, l := range lines {
		e.add(l)
	}
	return Entry{e}
}

// An encoded is some lines and their bytes. It is reused with all that its lines
// point at, since collecting garbage is slow in a large grid.
type encoded struct {
	play   Play
	scored scored
	lines  []line
	sizes  []int // of each line
	bytes  []byte
	err    error
}

var spare = sync.Pool{New: func() any { return &encoded{} }}

func (e *encoded) add(l line) {
	if e.err != nil {
		return
	}
	start := len(e.bytes)
	e.lines = append(e.lines, l)
	e.bytes, e.err = json.Append(e.bytes, &e.lines[len(e.lines)-1], json.SortMapKeys)
	e.bytes = append(e.bytes, '\n')
	e.sizes = append(e.sizes, len(e.bytes)-start)
}

func (e *encoded) release() {
	clear(e.lines)
	*e = encoded{lines: e.lines[:0], sizes: e.sizes[:0], bytes: e.bytes[:0]}
	spare.Put(e)
}

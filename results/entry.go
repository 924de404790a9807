package results

import (
	"sync"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/cell"
)

// An Entry is a play that is ready to be appended, with its scores if it has them yet.
type Entry struct{ raw *encoded }

// Prepare does the slow part of appending a play, and may be called concurrently.
func Prepare(play cell.Play, scores []cell.Score) Entry {
	e := spare.Get().(*encoded)
	if e.play = play; scores == nil {
		return e.of(line{Play: &e.play})
	}
	e.scored = scored{play.Key, scores}
	return e.of(line{Play: &e.play}, line{Scored: &e.scored})
}

// An encoded is reused with all that its lines point at, since a large grid is slow to collect garbage in.
type encoded struct {
	play   cell.Play
	scored scored
	lines  []line
	bytes  []byte
	ends   [3]int // of no line, one and two
	err    error
}

var spare = sync.Pool{New: func() any { return &encoded{} }}

func (e *encoded) of(lines ...line) Entry {
	e.lines = append(e.lines, lines...)
	for i := 0; i < len(lines) && e.err == nil; i++ {
		e.bytes, e.err = json.Append(e.bytes, &e.lines[i], json.SortMapKeys)
		e.bytes = append(e.bytes, '\n')
		e.ends[i+1] = len(e.bytes)
	}
	return Entry{e}
}

func (e *encoded) release() {
	clear(e.lines)
	*e = encoded{lines: e.lines[:0], bytes: e.bytes[:0]}
	spare.Put(e)
}

package results

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A place is a [cell.Key] in little room, as there may be millions.
type place struct {
	arm, scene, caseID int32 // among the journal's names
	seed               int
}

// An entry is where a cell's lines lie.
type entry struct {
	playAt, scoresAt     int64
	playSize, scoresSize uint32
	replays              int32
	settled              bool // done or failed: no later play replaces it
	doubted              bool
	done                 bool
	paid                 bool
}

// place gives a name that the journal lacks the number 0, which no cell has.
func (j *Journal) place(key cell.Key) place {
	return place{j.names.Of(key.Arm), j.names.Of(key.Scene), j.names.Of(key.CaseID), key.Seed}
}

func (j *Journal) index(l line, size int) {
	at := j.size
	if j.size += int64(size); l.End == "" {
		j.data = j.size
	}
	switch {
	case l.Header != nil:
		j.begun = l.Header
	case l.Play != nil:
		j.indexPlay(l.Play, entry{playAt: at, playSize: uint32(size), settled: l.Play.Status != cell.Lost})
	case l.Look != nil:
		j.Looks = append(j.Looks, *l.Look)
	case l.Green != nil:
		j.Setpoints, j.vouched = l.Green, j.size
	case l.Doubt != nil:
		for _, key := range l.Doubt {
			if e, known := j.cells[j.place(key)]; known {
				if e.done {
					j.accounts.doubt(key.Arm, e.paid)
				}
				j.cells[j.place(key)] = entry{playAt: e.playAt, playSize: e.playSize, replays: e.replays, doubted: true}
			}
		}
	case l.Label != nil:
		j.accounts.spent.add(l.Label.Usage)
		j.indexLabel(*l.Label)
	case l.Spent != nil:
		for _, s := range l.Spent {
			j.accounts.addSpending(s)
		}
	case l.Scored != nil:
		p := j.place(l.Scored.Key)
		if e, known := j.cells[p]; known {
			e.scoresAt, e.scoresSize = at, uint32(size)
			j.cells[p] = e
		}
	}
}

func (j *Journal) indexPlay(play *cell.Play, e entry) {
	p := place{j.names.Add(play.Arm), j.names.Add(play.Scene), j.names.Add(play.CaseID), play.Seed}
	earlier, known := j.cells[p]
	e.done = play.Status == cell.Done && !earlier.settled
	e.paid = paidFor(play)
	j.accounts.addPlay(play, e.done)
	if earlier.settled {
		return
	} else if known {
		e.replays = earlier.replays + 1
	}
	if j.cells[p] = e; play.Status == cell.Done {
		j.Header = j.begun
	}
}

// Has reports whether the journal holds a play of the cell.
func (j *Journal) Has(key cell.Key) bool {
	_, known := j.cells[j.place(key)]
	return known
}

// Cell returns a cell's play, and its scores if it has been scored. Each time
// that it was lost counts among its retries.
func (j *Journal) Cell(key cell.Key) (cell.Play, []cell.Score, error) {
	return j.cell(j.cells[j.place(key)])
}

func (j *Journal) cell(e entry) (cell.Play, []cell.Score, error) {
	var l line
	raw := make([]byte, e.playSize+e.scoresSize)
	play, scores := raw[:e.playSize], raw[e.playSize:]
	var err error
	if e.scoresSize == 0 || e.scoresAt == e.playAt+int64(e.playSize) {
		err = j.read(raw, e.playAt)
	} else {
		err = cmp.Or(j.read(play, e.playAt), j.read(scores, e.scoresAt))
	}
	// The decoder would make room for ten of each.
	l.Play = &cell.Play{Events: slices.Grow([]cell.Event(nil), bytes.Count(play, []byte(`{"role":`)))}
	if err = cmp.Or(err, decode(play, &l)); e.scoresSize > 0 {
		l.Scored = &scored{Scores: make([]cell.Score, 0, bytes.Count(scores, []byte(`{"axis":`)))}
		err = cmp.Or(err, decode(scores, &l))
	}
	if err != nil || l.Play == nil || l.Play.Status == "" {
		return cell.Play{}, nil, fault.At(text.Path(j.path), "changed while it was in use").Hint("run the same command again")
	}
	if e.doubted {
		l.Play = &cell.Play{Key: l.Play.Key, Status: cell.Lost, Reason: "a setpoint was red after it was played"}
	}
	if l.Play.Retries += int(e.replays); l.Scored == nil {
		return *l.Play, nil, nil
	}
	return *l.Play, l.Scored.Scores, nil
}

// decode leaves the line's strings in raw, which must not be used again.
func decode(raw []byte, into *line) error {
	_, err := json.Parse(raw, into, json.DontCopyString|json.DontMatchCaseInsensitiveStructFields)
	return err
}

func (j *Journal) read(into []byte, at int64) error {
	_, err := j.file.ReadAt(into, at)
	return err
}

// Each visits every cell, in an order that does not depend on how they finished.
// visit must not add to the journal, as the next cells are being read meanwhile.
func (j *Journal) Each(visit func(cell.Play, []cell.Score) error) error {
	byName := func(a, b int32) int { return bytes.Compare(j.names.Bytes(a), j.names.Bytes(b)) }
	places := make([]listed, 0, len(j.cells))
	for p, e := range j.cells {
		var lead [8]byte
		copy(lead[:], j.names.Bytes(p.caseID))
		places = append(places, listed{binary.BigEndian.Uint64(lead[:]), p, e})
	}
	slices.SortFunc(places, func(a, b listed) int {
		switch {
		case a.scene != b.scene:
			return byName(a.scene, b.scene)
		case a.lead != b.lead:
			return cmp.Compare(a.lead, b.lead)
		case a.caseID != b.caseID:
			return byName(a.caseID, b.caseID)
		}
		return cmp.Or(a.seed-b.seed, byName(a.arm, b.arm))
	})

	batches, stop := make(chan []readCell, 12), make(chan struct{})
	go j.readAhead(places, batches, stop)
	defer func() {
		close(stop)
		for range batches { // waits for the reader to end
		}
	}()
	for batch := range batches {
		for _, c := range batch {
			if c.err == nil {
				c.err = visit(c.play, c.scores)
			}
			if c.err != nil {
				return c.err
			}
		}
	}
	return nil
}

// A listed cell has the first bytes of its case's id at hand, since in a large grid each lookup misses the cache.
type listed struct {
	lead uint64
	place
	entry
}

type readCell struct {
	play   cell.Play
	scores []cell.Score
	err    error
}

func (j *Journal) readAhead(places []listed, batches chan<- []readCell, stop <-chan struct{}) {
	defer close(batches)
	for len(places) > 0 {
		batch := make([]readCell, 0, 1024)
		for size := 0; len(places) > 0 && len(batch) < cap(batch) && size < 1<<20; places = places[1:] {
			e := places[0].entry
			play, scores, err := j.cell(e)
			batch, size = append(batch, readCell{play, scores, err}), size+int(e.playSize)
		}
		select {
		case batches <- batch:
		case <-stop:
			return
		}
	}
}

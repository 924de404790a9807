package results

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Has reports whether the journal holds a play of the cell.
func (j *Journal) Has(key Key) bool {
	_, known := j.cells.find(key)
	return known
}

// Cell returns a cell's play, and its scores if it has been scored. Each time
// that it was lost counts among its retries, and its redraws are those of all its plays.
func (j *Journal) Cell(key Key) (Play, []Score, error) {
	e, known := j.cells.find(key)
	if !known {
		return Play{}, nil, fault.At(text.Path(j.file.path), "holds no play of %s", key).
			Hint("ask Has first, or visit the cells with Each")
	}
	c := readCell(&j.file, e)
	c.complete(j)
	return c.play, c.scores, c.err
}

// Each visits every cell, in an order that does not depend on how they finished.
// visit must not add to the journal, as the next cells are being read meanwhile.
func (j *Journal) Each(visit func(Play, []Score) error) error {
	batches := make(chan []storedCell, 12)
	stop := make(chan struct{})
	go readAhead(&j.file, j.cells.sorted(), batches, stop)
	defer func() {
		close(stop)
		for range batches { // This waits for the reader to end.
		}
	}()
	for batch := range batches {
		for i := range batch {
			c := &batch[i]
			if c.err != nil {
				return c.err
			}
			c.complete(j)
			if err := visit(c.play, c.scores); err != nil {
				return err
			}
		}
	}
	return nil
}

// A storedCell is a cell as it was read from the file.
type storedCell struct {
	play   Play
	scores []Score
	err    error
}

// complete adds what other lines than its own say of a cell.
func (c *storedCell) complete(j *Journal) {
	c.play.Redraws = j.Redraws.Of(c.play.Key)
	j.Prices.apply(c)
}

func readAhead(f *lineFile, cells []listed, batches chan<- []storedCell, stop <-chan struct{}) {
	const batchCells, batchBytes = 1024, 1 << 20
	defer close(batches)
	for len(cells) > 0 {
		batch := make([]storedCell, 0, min(len(cells), batchCells))
		size := 0
		for len(batch) < cap(batch) && size < batchBytes {
			batch = append(batch, readCell(f, cells[0].entry))
			size += int(cells[0].playSize)
			cells = cells[1:]
		}
		select {
		case batches <- batch:
		case <-stop:
			return
		}
	}
}

func readCell(f *lineFile, e entry) storedCell {
	l, err := readLines(f, e)
	if err != nil || l.Play == nil || l.Play.Status == "" {
		changed := fault.At(text.Path(f.path), "changed while it was in use").Hint("run the same command again")
		return storedCell{err: changed}
	}
	c := storedCell{play: *l.Play}
	switch e.undone {
	case doubted:
		c.play = Play{Key: c.play.Key, Status: Lost, Reason: "a setpoint was red after it was played"}
	case reopened:
		c.play = Play{Key: c.play.Key, Status: Lost, Reason: "it is to be played again, as it failed: " + c.play.Reason}
	}
	c.play.Retries += int(e.replays)
	if l.Scored != nil {
		c.scores = l.Scored.Scores
	}
	return c
}

// readLines decodes a cell's play and its scores into one line.
func readLines(f *lineFile, e entry) (line, error) {
	raw := make([]byte, e.playSize+e.scoresSize)
	play, scores := raw[:e.playSize], raw[e.playSize:]
	adjacent := e.scoresSize == 0 || e.scoresAt == e.playAt+int64(e.playSize)
	var err error
	if adjacent {
		err = f.read(raw, e.playAt)
	} else {
		err = cmp.Or(f.read(play, e.playAt), f.read(scores, e.scoresAt))
	}
	if err != nil {
		return line{}, err
	}

	// The events and the scores are counted first, or the decoder would make room for ten of each.
	l := line{Play: &Play{Events: slices.Grow([]Event(nil), bytes.Count(play, []byte(`{"role":`)))}}
	err = decode(play, &l)
	if err == nil && len(scores) > 0 {
		l.Scored = &scored{Scores: make([]Score, 0, bytes.Count(scores, []byte(`{"axis":`)))}
		err = decode(scores, &l)
	}
	return l, err
}

// decode leaves the line's strings in raw, which must not be used again.
func decode(raw []byte, into *line) error {
	_, err := json.Parse(raw, into, json.DontCopyString|json.DontMatchCaseInsensitiveStructFields)
	return err
}

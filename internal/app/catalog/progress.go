package catalog

import (
	"sync"
	"time"

	"github.com/masterwork/masterwork/results"
)

// Progress is how far an open run has got. It holds no score, so it may always be shown.
type Progress struct {
	results.Cells
	Spent results.Expense
	// Err says why the journal cannot be read.
	Err error
}

// Progress reads an open run's journal. It is nil until a large one has been read for the first time.
func (s *Snapshot) Progress(r *Run) *Progress {
	if r.LastWrite.IsZero() {
		return nil
	}
	return s.Workshop.progress.of(r.Dir, fileState{r.journalSize, r.LastWrite.UnixNano()})
}

// A progressReader reads journals behind the pages, so that a large one holds none of them up.
type progressReader struct {
	mu       sync.Mutex
	readings map[string]*reading // by folder
}

type fileState struct{ size, written int64 }

// A reading is the latest of one journal.
type reading struct {
	progress *Progress
	// state is the journal's as it began. The next may begin at rest.
	state fileState
	rest  time.Time
	done  chan struct{}
	busy  bool
}

func (p *progressReader) of(dir string, state fileState) *Progress {
	const patience = 200 * time.Millisecond
	select {
	case <-p.start(dir, state):
	case <-time.After(patience):
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.readings[dir].progress
}

// start begins a reading if one is due. The channel is closed when the latest has ended.
func (p *progressReader) start(dir string, state fileState) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.readings == nil {
		p.readings = map[string]*reading{}
	}
	if p.readings[dir] == nil {
		p.readings[dir] = &reading{}
	}
	r := p.readings[dir]
	if !r.busy && r.state != state && time.Now().After(r.rest) {
		r.busy = true
		r.state = state
		r.done = make(chan struct{})
		go p.read(dir, r)
	}
	return r.done
}

func (p *progressReader) read(dir string, r *reading) {
	// Resting this many times as long as it read leaves the machine to the run that is being watched.
	const restFor = 10
	began := time.Now()
	progress := readProgress(dir)

	p.mu.Lock()
	defer p.mu.Unlock()
	r.progress, r.busy = progress, false
	r.rest = time.Now().Add(restFor * time.Since(began))
	close(r.done)
}

func readProgress(dir string) *Progress {
	journal, err := results.ReadJournal(dir)
	if err != nil {
		return &Progress{Err: err}
	}
	defer journal.Close()
	return &Progress{Cells: results.CountCells(journal), Spent: journal.Spent()}
}

package play

import (
	"errors"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/verdict"
)

// A Watch feeds the running test as the cells come in, so that none is started beyond a stop.
// A nil Watch stops nothing. Its methods need the recorder's lock.
type Watch struct {
	evidence *decide.Evidence
	feed     *decide.Feed
}

// NewWatch is for one stretch of the grid.
func NewWatch(e *decide.Evidence) *Watch { return &Watch{e, decide.NewFeed(e)} }

func (w *Watch) advance(run *store.Playing) error {
	if w == nil {
		return nil
	}
	w.evidence.Header = run.Journal.Header // which the first done cell sets
	return w.feed.TakeScored()
}

func (w *Watch) stopped(arm int) bool { return w != nil && w.feed.Stopped(arm) }

// excuse drops the error of a cell beyond the last stop, since such a cell counts for nothing.
func (w *Watch) excuse(err error) error {
	_, lost := errors.AsType[*chat.Loss](err)
	_, short := errors.AsType[budget.Shortfall](err)
	_, held := errors.AsType[*verdict.Hold](err)
	if w.stopped(0) && (lost || short || held) {
		return nil
	}
	return err
}

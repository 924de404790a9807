package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

const (
	// An arm is given up on after this many lost cells in a row.
	lossesFromTheStart = 8
	lossesMidway       = 48
	// grace lets cells in flight, which are paid for, finish after a stop.
	grace = 2 * time.Second
)

// A pass is one go at the cells that remain.
type pass struct {
	*line
	mu       sync.Mutex // guards all below, and the line's journal, ledger and board
	finished int
	lost     int
	streak   []int  // by arm: cells lost in a row
	answered []bool // by arm: any cell not lost

	// Before such a run starts: the arms yet to be heard from, and any misnamed one.
	unheard  map[int]bool
	allHeard chan struct{}
	misnamed *chat.Loss
	begun    atomic.Bool // spares later cells the lock
}

// await makes the first done cell of a gated run, or of one with tools, wait briefly for the
// other arms in flight. A mistyped model or refused tools show at once, and then nothing starts.
func (g *pass) await(cells []int) {
	if g.gate == nil && !g.Worlds() || g.journal.Header != nil {
		return
	}
	g.unheard, g.allHeard = map[int]bool{}, make(chan struct{})
	for _, i := range cells[:min(len(cells), g.Spec.Concurrency)] {
		g.unheard[i%g.board.arms] = true
	}
}

// heard returns the loss of a misnamed arm if the run must not start.
func (g *pass) heard(ctx context.Context, i int, loss *chat.Loss) error {
	if g.allHeard == nil || g.begun.Load() {
		return nil
	}
	g.mu.Lock()
	waiting := g.journal.Header == nil
	if waiting && loss != nil && loss.Misnamed {
		g.misnamed = loss
	}
	if arm := i % g.board.arms; g.unheard[arm] {
		if delete(g.unheard, arm); len(g.unheard) == 0 {
			close(g.allHeard)
		}
	}
	g.begun.Store(!waiting && len(g.unheard) == 0)
	g.mu.Unlock()
	if !waiting || loss != nil {
		return nil
	}
	select {
	case <-g.allHeard:
	case <-time.After(grace):
	case <-ctx.Done():
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.misnamed != nil && g.journal.Header == nil {
		return g.misnamed
	}
	return nil
}

// each works through the cells in order, several at once, until one gives an error.
func (g *pass) each(ctx context.Context, cells []int, work func(context.Context, int) error) error {
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	var first atomic.Pointer[error]
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(g.Spec.Concurrency, len(cells)) {
		workers.Go(func() {
			for n := taken.Add(1); n <= int64(len(cells)) && first.Load() == nil; n = taken.Add(1) {
				err := ctx.Err()
				if err == nil {
					err = work(working, cells[n-1])
				}
				if err != nil && first.CompareAndSwap(nil, new(err)) {
					time.AfterFunc(grace, cancel)
				}
			}
		})
	}
	if workers.Wait(); first.Load() == nil {
		return nil
	}
	return *first.Load()
}

func (g *pass) playCell(ctx context.Context, i int) error {
	task := g.board.task(i)
	pay, err := g.purse.reserve(i%g.board.arms, task.Case.Size())
	if err != nil {
		return err
	}
	play, trouble := g.cast.Play(ctx, i%g.board.arms, task)
	pay(play.Usage, play.Status == cell.Done)
	if play.Status == "" {
		return trouble
	}
	loss, _ := errors.AsType[*chat.Loss](trouble)
	if err := g.heard(ctx, i, loss); err != nil {
		return err
	}
	// A play is saved before any slow check, as it is the part that was paid for.
	var scores []cell.Score
	if task.Scene.Instant() {
		scores, err = g.cast.Score(ctx, task.Scene, play)
	}
	if err = cmp.Or(g.savePlay(i, play, scores), err); err == nil && scores == nil {
		err = g.score(ctx, i, play, nil)
	}
	if err != nil {
		return err
	}
	if loss == nil && trouble != nil {
		return trouble
	}
	return g.count(i, loss)
}

func (g *pass) savePlay(i int, play cell.Play, scores []cell.Score) error {
	entry, summary := results.Prepare(play, scores), summarise(play)
	g.mu.Lock()
	defer g.mu.Unlock()
	arm := i % g.board.arms
	if before := g.board.served[arm]; play.Status == cell.Done && play.Served != "" && len(before) > 0 &&
		!slices.Contains(before, play.Served) && !g.Spec.Exceptions.AllowNonstandard {
		return g.swapped(arm, before[0], play.Served)
	}
	if play.Status == cell.Done && g.journal.Header == nil {
		if err := g.start(); err != nil {
			return err
		}
	}
	if err := g.journal.Add(entry); err != nil {
		return err
	}
	if g.board.setPlay(i, play, summary); scores != nil {
		g.board.setScores(i, scores)
	}
	return nil
}

func (l *line) swapped(arm int, was, now string) *verdict.Hold {
	return held(verdict.HeldAtMeasurement,
		"serve the same model again to resume; or accept the mix, and the stamp nonstandard, with allow_nonstandard: true in the spec",
		"the arm %s began on the model %s, and its server now answers as %s", l.Arms[arm].Name, text.Excerpt(was), text.Excerpt(now))
}

// rescore scores a stored play that was not scored, or whose check broke.
func (g *pass) rescore(ctx context.Context, i int) error {
	play, before, err := g.stored(i)
	if err != nil {
		return err
	}
	return g.score(ctx, i, play, before)
}

func (g *pass) stored(i int) (cell.Play, []cell.Score, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.journal.Cell(g.board.key(i))
}

func (g *pass) score(ctx context.Context, i int, play cell.Play, before []cell.Score) error {
	scores, err := g.cast.Score(ctx, g.board.task(i).Scene, play)
	if err != nil {
		return err
	}
	for n := range min(len(before), len(scores)) {
		if before[n].Value != nil {
			scores[n] = before[n] // a score once given is not drawn again
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.applyLabels(g.board.task(i).Scene, play, scores)
	return g.saveScores(i, before, scores)
}

func (l *line) saveScores(i int, before, scores []cell.Score) error {
	if before != nil && reflect.DeepEqual(before, scores) {
		return nil
	}
	if err := l.journal.AddScores(l.board.key(i), scores); err != nil {
		return err
	}
	l.board.setScores(i, scores)
	return nil
}

// count notes a finished cell, and stops the pass when going on would only
// lose more: at a fatal loss, or at a streak that the spec does not allow for.
func (g *pass) count(i int, loss *chat.Loss) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.finished++
	g.opt.Progress(g.finished, g.board.planned())
	arm := i % g.board.arms
	if loss == nil {
		g.streak[arm], g.answered[arm] = 0, true
		return nil
	}
	g.lost++
	g.streak[arm]++
	patience := lossesFromTheStart
	if g.answered[arm] {
		patience = lossesMidway + g.Spec.Concurrency
	}
	switch {
	case loss.Fatal:
		return loss
	case g.streak[arm] >= patience && g.lost > g.Spec.Exceptions.AllowMissing:
		return &chat.Loss{Cause: fmt.Sprintf("%s lost %d cells in a row: %s", g.Arms[arm].Name, g.streak[arm], loss.Cause), Way: loss.Way}
	}
	return nil
}

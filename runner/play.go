package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// play is the grid stage.
func (l *line) play(ctx context.Context) error {
	if l.reopened {
		return nil
	}
	toPlay, toScore := l.board.todo()
	g := &pass{line: l, streak: make([]int, len(l.Arms)), answered: make([]bool, len(l.Arms))}
	var err error
	if len(toPlay) > 0 && !l.green {
		err = l.setpoints(ctx)
	}
	if err == nil {
		err = l.prepare(ctx, len(toPlay) > 0 && !l.opened)
	}
	if err == nil {
		g.finished = l.board.due() - len(toPlay)
		err = g.each(ctx, toScore, g.rescore)
	}
	if err == nil && len(toPlay) > 0 {
		l.opt.Progress(g.finished, l.board.planned())
		g.await(l.worldFirst(toPlay))
		err = l.sitting(func() error { return g.each(ctx, toPlay, g.playCell) })
		if ctx.Err() == nil {
			err = cmp.Or(l.setpoints(ctx), err)
		}
	}
	if short, ok := errors.AsType[shortfall](err); ok {
		return l.outOfBudget(short)
	} else if loss, ok := errors.AsType[*chat.Loss](err); ok {
		return l.stopped(loss)
	} else if edited, ok := errors.AsType[proc.Edited](err); ok {
		return held(verdict.HeldAtMeasurement,
			"put it back to resume, or run again to measure the new version. A file that a command writes must not be among its words or files",
			"%v, so later cells would not be comparable", edited)
	}
	return err
}

// worldFirst brings one world's cells to the front of a run that has not started,
// so that a server which refuses tools says so before anything is scored.
func (l *line) worldFirst(cells []int) []int {
	first := slices.IndexFunc(cells, func(i int) bool { return l.board.task(i).Scene.Needs().UsesTools })
	for n := 0; l.journal.Header == nil && first > 0 && n < min(l.board.arms, first, len(cells)-first); n++ {
		cells[n], cells[first+n] = cells[first+n], cells[n]
	}
	return cells
}

func (l *line) prepare(ctx context.Context, playing bool) error {
	if l.journal.Header != nil {
		// The ledger may have lost this journal's start to a change of branch.
		if err := l.start(); err != nil {
			return err
		}
	}
	if !playing {
		return nil
	}
	l.opened = true
	if err := l.cast.Ready(); err != nil {
		return err
	}
	if l.gate != nil && l.journal.Header == nil {
		if err := l.cast.Knock(ctx); err != nil {
			return err
		}
	}
	if l.Judge != nil {
		l.selfJudged = l.cast.SelfJudged(ctx, nil)
		if err := l.impartial(); err != nil {
			return err
		}
	}
	if err := l.cast.Open(ctx); err != nil {
		return err
	}
	err := l.cast.Produce(ctx, l.journal.Header != nil)
	if _, shown := errors.AsType[arm.Shown](err); shown {
		l.header.ID = rand.Text()
		err = cmp.Or(l.start(), err)
	}
	if err != nil || l.journal.Header != nil {
		return err
	}
	l.header = results.Header{ID: rand.Text(), Seen: l.seenCases, Arms: l.cast.Stored(), Tools: map[string][]chat.Tool{}, Kept: len(l.Scenes[0].Kept) > 0}
	tried, err := l.tried.MarshalText()
	l.header.Tried = string(tried)
	if l.lock != nil {
		l.header.Order, l.header.Looks = l.lock.Order, l.lock.Looks
	}
	for _, s := range l.Scenes {
		if s.Needs().UsesTools {
			l.header.Tools[s.Name] = s.Needs().Tools
		}
	}
	if err = errors.Join(err, l.MakeRuns()); err != nil {
		return err
	}
	if err := l.journal.Begin(l.header, l.board.planned()); err != nil {
		return err
	}
	return l.vouch()
}

// start spends the attempts, once. It comes before the first done cell is
// written, so that a crash cannot show a result for free.
func (l *line) start() error {
	if l.journal.Header != nil {
		l.header = *l.journal.Header
	}
	if l.ledger.StartOf(l.header.ID) != nil {
		return nil
	}
	s := l.cast.Start(l.kind, l.name(), l.grid)
	if s.Journal = l.header.ID; l.gate != nil {
		s.Gate, s.Lock = disk.Rel(l.Workshop, l.gate.Path), l.lock.ID
		s.First = l.Tasting().Inputs()
	}
	return l.ledger.Start(s)
}

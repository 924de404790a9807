package runner

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// looks is 1 for a run that is tested only at its end.
func (l *line) looks() int {
	if l.gate == nil || l.lock == nil {
		return 1
	}
	return max(l.lock.Looks, 1)
}

// follow sets the board for the next look, after those in the journal. It
// returns that look, or 0 if every candidate has stopped.
func (l *line) follow() int {
	b, ends := l.board, l.grid.Looks(l.looks())
	if len(ends) < 2 {
		return 1
	}
	for _, look := range l.journal.Looks[:min(len(l.journal.Looks), len(ends)-1)] {
		b.extend(ends[look.Number-1])
		for arm, a := range l.Arms {
			if slices.Contains(look.Stopped, a.Name) {
				b.stopped[arm] = look.Number
			}
		}
		if len(l.playing()) == 0 {
			b.stopped[0] = look.Number
			return 0
		}
	}
	next := min(len(l.journal.Looks)+1, len(ends))
	b.extend(ends[next-1])
	return next
}

// playing lists the candidates that no look has stopped.
func (l *line) playing() (arms []int) {
	for arm := 1; arm < len(l.Arms); arm++ {
		if !l.board.idle[arm] && l.board.stopped[arm] == 0 {
			arms = append(arms, arm)
		}
	}
	return arms
}

// playLooks takes the grid through its stages, one look at a time. No cell
// beyond a look starts before that look is in the journal.
func (l *line) playLooks(ctx context.Context) error {
	if err := l.openPurse(); err != nil {
		return err
	}
	for {
		look := l.follow()
		for _, stage := range []func() error{
			func() error { return l.play(ctx) }, l.provenance, l.complete,
			func() error { return l.label(ctx) }, l.labelled, l.comparableCells,
		} {
			if err := stage(); err != nil {
				return err
			}
		}
		if look == 0 || look == l.looks() || l.reopened || len(l.playing()) == 0 {
			return l.meaningful()
		}
		if err := l.takeLook(look); err != nil {
			return err
		}
	}
}

// takeLook stops the candidates that are decided. What would hold a whole grid
// as meaningless only keeps a part of one from deciding.
func (l *line) takeLook(number int) error {
	look := results.Look{Number: number, Stopped: []string{}}
	spent, _ := l.ledger.Spent(l.lock.ID, "")
	for _, arm := range l.playing() {
		rows, err := l.applyTo(arm, nil, spent, number)
		if err != nil {
			return err
		}
		var outcomes []verdict.Verdict
		// An absent score counts against a candidate, which is no reason to give up on it.
		futile, mayGiveUp := false, l.lock.Futility && !slices.ContainsFunc(l.missing(true), func(i int) bool { return i%l.board.arms == 0 || i%l.board.arms == arm })
		for n, r := range l.rules {
			outcomes = append(outcomes, rows[n].Outcome)
			futile = futile || mayGiveUp && rows[n].Estimate != nil && r.Measure.Futile(*rows[n].Estimate, number, l.looks())
		}
		if (futile || verdict.Worst(outcomes) != verdict.Unresolved) && l.meaningful() == nil {
			look.Stopped = append(look.Stopped, l.Arms[arm].Name)
		}
	}
	return l.journal.AddLook(look)
}

// remaining counts, by arm, the cells that could yet be played, and last the labels that could be asked for.
func (l *line) remaining() []int {
	b, left := l.board, make([]int, len(l.Arms)+1)
	for i, c := range b.cells {
		if !b.mayPlay(i) {
			continue
		}
		if c.status == "" || c.status == cell.Lost && !l.Arms[i%b.arms].Traits().Recorded {
			left[i%b.arms]++
		}
		for _, r := range b.task(i).Scene.Rubrics {
			if _, known := b.span(i, b.axis(r.Axis.Name)); l.Judge.Model != nil && c.status != cell.Failed && (!known || l.opt.Relabel) {
				left[len(l.Arms)]++
			}
		}
	}
	return left
}

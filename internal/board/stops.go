package board

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
)

// Under the running test or futility: "predict", a candidate can stop at any unit, and may later play on.
// The grid is then asked for in stretches, and the journal's looks say where each candidate stands.

// A course is where one arm stands.
type course struct {
	// settled counts the first tasks that a look has taken in.
	settled int
	stop    *results.Stop // nil while it plays
	// extended is set once it has been carried on after a verdict.
	extended bool
	turn     turn
}

// Stop is where a candidate ended, or nil.
func (s *Schedule) Stop(arm int) *results.Stop { return s.courses[arm].stop }

// Settled counts the tasks of an arm whose scores can no longer change.
func (s *Schedule) Settled(arm int) int { return s.courses[arm].settled }

// Extended reports whether a candidate has been carried on after a verdict.
func (s *Schedule) Extended(arm int) bool { return s.courses[arm].extended }

// Stretch is the number of tasks at which the stretch that is now asked for ends.
func (s *Schedule) Stretch() int { return s.stretch }

// FollowStops applies the looks that were taken, and asks for the next stretch.
// ends says how many tasks each stretch takes in. With none, it asks for no more than is settled.
func (s *Schedule) FollowStops(taken []results.Look, ends []int) {
	s.courses = make([]course, s.arms)
	awaitTurns(s)
	for _, look := range taken {
		s.apply(look)
		passTurn(s, look)
	}
	playing := s.Playing()
	from := s.tasks
	for _, arm := range playing {
		from = min(from, s.Settled(arm))
	}
	s.stretch = 0
	if len(ends) > 0 {
		next, _ := slices.BinarySearch(ends, from+1)
		s.stretch = ends[min(next, len(ends)-1)]
	}
	s.reach = make([]int, s.arms)
	for arm := 1; arm < s.arms; arm++ {
		s.reach[arm] = s.Settled(arm)
		s.courses[0].settled = max(s.Settled(0), s.Settled(arm))
	}
	for _, arm := range playing {
		s.reach[arm] = max(s.reach[arm], s.stretch)
	}
	if !s.idle[0] {
		s.reach[0] = slices.Max(s.reach)
	}
	if len(playing) == 0 {
		s.courses[0].stop = &results.Stop{}
	}
}

func (s *Schedule) apply(look results.Look) {
	for _, arm := range s.Playing() {
		s.courses[arm].settled = max(s.Settled(arm), min(look.Tasks, s.tasks))
	}
	for arm, name := range s.names {
		c := &s.courses[arm]
		if look.Extension != nil && slices.Contains(look.Extension.Arms, name) {
			c.stop, c.extended = nil, true
		}
		for _, stop := range look.Stops {
			if stop.Arm == name {
				c.stop, c.settled = &stop, min(stop.Tasks, s.tasks)
			}
		}
	}
}

// DropPastStops takes off the board each cell that was played beyond its arm's stop. Which were depends on timing.
func DropPastStops(b *Board) {
	for i := range b.Cells {
		if !b.MayPlay(i) {
			drop(b, i)
		}
	}
}

func drop(b *Board, i int) {
	if !IsPlayed(b.Cells[i]) {
		return
	}
	b.Cells[i] = Cell{}
	axes := len(b.plan.Axes)
	for n := i * axes; n < (i+1)*axes; n++ {
		b.values[n] = math.NaN()
	}
}

// PastStops lists the journal's cells that lie beyond their arm's stop, once these looks are taken.
func PastStops(b *Board, taken []results.Look) []cell.Key {
	after := b.Schedule
	after.FollowStops(taken, nil)
	return storedBeyond(b, after.MayPlay)
}

// PastLook is [PastStops] for the next look of a gate that has only looks.
// There are such cells only in a run whose earlier looks were voided.
func PastLook(b *Board, look results.Look) []cell.Key {
	goesOn := func(arm int) bool { return b.stillPlays(arm) && !slices.Contains(look.Stopped, b.names[arm]) }
	anyGoesOn := slices.ContainsFunc(b.Playing(), goesOn)
	return storedBeyond(b, func(i int) bool { return b.Asked(i) || anyGoesOn && goesOn(b.ArmOf(i)) })
}

// storedBeyond lists the journal's cells that are not among those which may be played.
func storedBeyond(b *Board, mayPlay func(i int) bool) (cells []cell.Key) {
	for i := range b.Cells {
		if !mayPlay(i) && b.journal.Has(b.Key(i)) {
			cells = append(cells, b.Key(i))
		}
	}
	return cells
}

// Furthest counts the grid's tasks up to the last of which the journal has a cell, even one beyond a stop.
func Furthest(b *Board) int {
	for i := len(b.Cells) - 1; i >= 0; i-- {
		if b.journal.Has(b.Key(i)) {
			return b.taskOf(i) + 1
		}
	}
	return 0
}

// Cut returns a copy of the board as it would be if each arm had played only so many tasks. It is only to be read.
func Cut(b *Board, reach []int) *Board {
	cut := *b
	cut.reach = reach
	cut.Cells = slices.Clone(b.Cells)
	cut.values = slices.Clone(b.values)
	for i := range cut.Cells {
		if !cut.Asked(i) {
			drop(&cut, i)
		}
	}
	return &cut
}

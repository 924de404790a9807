package board

import (
	"slices"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
)

// A Schedule says how much of the grid each arm is asked to play. Each look
// asks for more of it, and may stop a candidate.
type Schedule struct {
	arms, tasks int
	names       []string
	// These four are by arm.
	idle      []bool
	reach     []int
	stoppedAt []int
	courses   []course
	stretch   int

	// Turns has the candidates in their order, if they play one after another. See turns.go.
	Turns []int
}

func newSchedule(p *plan.Plan, grid plan.Grid, idle []bool) Schedule {
	s := Schedule{
		arms:      len(p.Arms),
		tasks:     len(grid),
		idle:      idle,
		reach:     make([]int, len(p.Arms)),
		stoppedAt: make([]int, len(p.Arms)),
		courses:   make([]course, len(p.Arms)),
	}
	for _, a := range p.Arms {
		s.names = append(s.names, a.Name)
	}
	s.askFor(len(grid))
	return s
}

// ArmOf returns the place of a cell's arm among the plan's. The incumbent is 0.
func (s *Schedule) ArmOf(i int) int { return i % s.arms }

func (s *Schedule) taskOf(i int) int { return i / s.arms }

// Idle reports whether an arm need not play at all.
func (s *Schedule) Idle(arm int) bool { return s.idle[arm] }

// Reach is how many of the grid's tasks are now asked of an arm.
func (s *Schedule) Reach(arm int) int { return s.reach[arm] }

// StoppedAt is the look that stopped an arm, or 0.
func (s *Schedule) StoppedAt(arm int) int {
	if stop := s.Stop(arm); stop != nil {
		return stop.Look
	}
	return s.stoppedAt[arm]
}

func (s *Schedule) stillPlays(arm int) bool {
	return !s.idle[arm] && s.stoppedAt[arm] == 0 && s.Stop(arm) == nil && s.courses[arm].turn == begun
}

// IsSettled reports whether a look has taken a cell in as it stood.
func (s *Schedule) IsSettled(i int) bool { return s.taskOf(i) < s.Settled(s.ArmOf(i)) }

// askFor asks so many tasks of every arm that still plays.
func (s *Schedule) askFor(tasks int) {
	for arm := range s.reach {
		if s.stillPlays(arm) {
			s.reach[arm] = tasks
		}
	}
}

// Asked reports whether a cell is asked for now.
func (s *Schedule) Asked(i int) bool { return s.taskOf(i) < s.reach[s.ArmOf(i)] }

// MayPlay reports whether a cell is asked for now, or could be by a later look.
func (s *Schedule) MayPlay(i int) bool {
	arm := s.ArmOf(i)
	return s.Asked(i) || s.stillPlays(arm) || s.courses[arm].turn == waiting
}

// Due counts the cells that are asked for now.
func (s *Schedule) Due() (cells int) {
	for _, reach := range s.reach {
		cells += reach
	}
	return cells
}

// Planned counts the cells of the whole run, if no further look stops an arm.
func (s *Schedule) Planned() (cells int) {
	for arm, reach := range s.reach {
		if s.stillPlays(arm) {
			reach = s.tasks
		}
		cells += reach
	}
	return cells
}

// Playing lists the candidates that no look has stopped.
func (s *Schedule) Playing() (arms []int) {
	for arm := 1; arm < s.arms; arm++ {
		if s.stillPlays(arm) {
			arms = append(arms, arm)
		}
	}
	return arms
}

// Follow applies the looks that were taken, and asks for the cells of the next.
// ends says how many tasks each look takes in. It returns the number of that
// next look, or 0 if every candidate has stopped.
func (s *Schedule) Follow(taken []results.Look, ends []int) (next int) {
	if len(ends) < 2 {
		return 1
	}
	for _, look := range taken[:min(len(taken), len(ends)-1)] {
		s.askFor(ends[look.Number-1])
		for arm, name := range s.names {
			if slices.Contains(look.Stopped, name) {
				s.stoppedAt[arm] = look.Number
			}
		}
		if len(s.Playing()) == 0 {
			s.stoppedAt[0] = look.Number
			return 0
		}
	}
	next = min(len(taken)+1, len(ends))
	s.askFor(ends[next-1])
	return next
}

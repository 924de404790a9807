package board

import (
	"github.com/masterwork/masterwork/verdict"
)

// A Stream pairs a comparison's units one at a time, for the running test.
//
// A unit's value is fixed as it is paired, so the charge for redraws cannot be chosen afterwards.
// A redrawn cell that favours a verdict counts as absent if its arm's excess so far is above the number charged.
type Stream struct {
	own, incumbent streamSide
	charged        bool
	// task is the first that has not been paired.
	task int
}

// A streamSide is one arm of a stream.
type streamSide struct {
	*side
	other int // or [NoArm]
	// redraws are its doubtful ones so far, and offsetting those that the other arm can set against them.
	redraws, offsetting int
	calls               callTally
	// lowered and raised count the cells that were charged, for each of the two verdicts.
	lowered, raised int
}

// Stream starts at the first unit. With charged, each arm's excess of redraws counts against the verdict.
func (c Comparison) Stream(charged bool) *Stream {
	own, incumbent := c.sides()
	s := &Stream{charged: charged}
	s.own = streamSide{side: own, other: NoArm}
	s.incumbent = streamSide{side: incumbent, other: c.Arm}
	if c.readsIncumbent() {
		s.own.other = 0
	}
	return s
}

// Until hands over each further unit that measures the rule's axis, among the grid's first tasks.
func (s *Stream) Until(tasks int, take func(verdict.Unit)) {
	for s.task < tasks {
		from, to := s.task, endOfUnit(s.own.Board.grid, s.task)
		s.task = to
		if s.charged {
			s.own.charge(from, to)
		}
		if s.charged && s.own.other != NoArm {
			s.incumbent.charge(from, to)
		}
		if own := s.own.unit(from, to); own.cells > 0 {
			incumbent := s.incumbent.unit(from, to)
			take(verdict.Unit{Candidate: own.mean(), Incumbent: incumbent.mean()})
		}
	}
}

// Charge is how many cells of both arms have counted as absent because they were redrawn.
func (s *Stream) Charge() int { return len(s.own.widened) + len(s.incumbent.widened) }

// charge takes in the redraws of one unit's tasks, and makes absent those of its cells that must pay for them.
func (s *streamSide) charge(from, to int) {
	b := s.Board
	w := s.weighing(to)
	var redrawn []int
	for task := from; task < to; task++ {
		i := task*b.arms + s.arm
		if s.other != NoArm {
			s.calls.add(w, task, s.arm, s.other)
			s.offsetting += w.offsets(task*b.arms+s.other, s.arm)
		}
		m, marked := b.marks[i]
		switch {
		case !marked || !w.counts(i):
		case isLate(b, m):
			s.widened[i] = s.Rule.Axis.Range()
		default:
			s.redraws += m.doubtful
			redrawn = append(redrawn, i)
		}
	}
	if len(redrawn) == 0 {
		return
	}
	excess := s.redraws - w.offset(s.arm, s.other, s.offsetting, s.calls)
	whole := s.Rule.Axis.Range()
	for _, i := range redrawn {
		span := s.spanOf(i)
		if span.Low > whole.Low && s.lowered < excess {
			s.lowered++
			span.Low = whole.Low
			s.widened[i] = span
		}
		if span.High < whole.High && s.raised < excess {
			s.raised++
			span.High = whole.High
			s.widened[i] = span
		}
	}
}

package arm

import (
	"cmp"
	"maps"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// A runSum makes one play of all the runs of a program in a cell. It leaves the events and the text to its caller.
type runSum struct {
	play *cell.Play
	runs int
	// These are set once some run has not said how many tokens it took, what it cost, or how much of it was input.
	noTokens, noCost, noSplit bool
}

func newRunSum(play *cell.Play) *runSum { return &runSum{play: play} }

// add takes in a run that began after so many of the cell's events.
func (s *runSum) add(ran *cell.Play, before int) {
	p := s.play
	if s.runs == 0 {
		p.FirstToken = ran.FirstToken
	}
	s.runs++
	s.addUsage(ran)
	p.Status = ran.Status
	p.Reason = cmp.Or(ran.Reason, p.Reason)
	p.Seconds += ran.Seconds
	p.Retries += ran.Retries
	p.Redraws = append(p.Redraws, ran.Redraws...)
	p.Served = cmp.Or(ran.Served, p.Served)
	p.Warning = cmp.Or(p.Warning, ran.Warning)
	p.Truncated = p.Truncated || ran.Truncated
	p.Overflowed = p.Overflowed || ran.Overflowed
	p.Leaked = p.Leaked || ran.Leaked
	p.Unembedded = p.Unembedded || ran.Unembedded
	p.Adjusted = text.AppendNew(p.Adjusted, ran.Adjusted...)
	p.Through = cell.JoinThrough(p.Through, ran.Through)
	p.Kept = joinKept(p.Kept, ran.Kept)
	if ran.Reported != nil {
		// A later run's score replaces an earlier one's of the same name.
		reported := map[string]float64{}
		maps.Copy(reported, p.Reported)
		maps.Copy(reported, ran.Reported)
		p.Reported = reported
	}
	for _, aside := range ran.Asides {
		aside.Before = before
		p.Asides = append(p.Asides, aside)
	}
}

// addLoads takes in those of a run that began after so many of the cell's events.
func (s *runSum) addLoads(loads []cell.SkillLoad, before int) {
	for _, load := range loads {
		load.Before += before
		s.play.SkillLoads = append(s.play.SkillLoads, load)
	}
}

func (s *runSum) addUsage(ran *cell.Play) {
	p := s.play
	p.Usage = p.Plus(ran.Usage)
	p.InputTokens += ran.InputTokens
	p.CachedTokens += ran.CachedTokens
	p.CacheWriteTokens += ran.CacheWriteTokens
	p.HourWriteTokens += ran.HourWriteTokens
	s.noTokens = s.noTokens || ran.Tokens == nil
	s.noCost = s.noCost || ran.Cost == nil
	s.noSplit = s.noSplit || orZero(ran.Tokens) > 0 && ran.InputTokens == 0
}

// finish takes away each figure that some run lacked, since the sum of the rest would score as cheap.
// A cell that gets no score keeps its sums, which were spent.
func (s *runSum) finish(scored bool) {
	if s.noSplit {
		cell.SetInput(s.play, chat.Split{})
	}
	if scored && s.noTokens {
		s.play.Tokens = nil
	}
	if scored && s.noCost {
		s.play.Cost = nil
	}
}

// allowing has the budget asked about all that the cell has taken, and not only about the run under way.
func (s *runSum) allowing(allow func(cell.Spending) error) func(cell.Spending) error {
	if allow == nil {
		return nil
	}
	earlier := s.play.Usage
	return func(spending cell.Spending) error {
		spending.Took = spending.Took.Plus(earlier)
		return allow(spending)
	}
}

func joinKept(a, b *chat.Kept) *chat.Kept {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &chat.Kept{
		Whole:  a.Whole + b.Whole,
		Sent:   a.Sent + b.Sent,
		Values: a.Values + b.Values,
		Exact:  a.Exact + b.Exact,
	}
}

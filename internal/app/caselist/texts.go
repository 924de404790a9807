package caselist

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/results"
)

// casesAt lists the cases of some pairs as a source wants them. It is never nil, which would mean all.
func (t *Table) casesAt(pairs []Pair) []Case {
	cases := make([]Case, len(pairs))
	for i, p := range pairs {
		cases[i] = t.Cases[p.Row]
	}
	slices.SortFunc(cases, compareStored)
	return slices.Compact(cases)
}

// Questions reads what was asked in each of a few pairs' cases. It is empty where no cell has it.
func (t *Table) Questions(pairs []Pair) ([]string, error) {
	asked := map[int]string{}
	err := t.eachOpening(t.casesAt(pairs), func(row int, o *opening) {
		// An arm may put the question in its own wording, so the incumbent's is taken if there is one.
		if asked[row] == "" || o.key.Arm == t.Arms[0] && o.question() != "" {
			asked[row] = strings.Clone(o.question())
		}
	})
	if err == nil && len(asked) == 0 && len(pairs) > 0 {
		for _, p := range pairs {
			asked[p.Row] = ""
		}
		err = t.eachDescribed(func(row int, names []string, value func(int) string) {
			if _, wanted := asked[row]; wanted {
				asked[row] = strings.Clone(questionIn(names, value))
			}
		})
	}
	questions := make([]string, len(pairs))
	for i, p := range pairs {
		questions[i] = asked[p.Row]
	}
	return questions, err
}

// An opening is the events of a cell before the arm's first reply was over.
type opening struct {
	key      results.Key
	events   []storedEvent
	answered bool
	// whole hashes all the cell's events, and not only these.
	whole uint64
}

// asked is the case's earlier turns, and then its question.
// The files do not say where those turns end, but only the arm's own replies are timed.
func (o *opening) asked() []storedEvent {
	isUsers := func(e storedEvent) bool { return e.role == chat.User }
	if !o.answered && !isUsers(o.events[len(o.events)-1]) { // as in results from another tool
		return o.events[:slices.IndexFunc(o.events, isUsers)+1]
	}
	end := len(o.events)
	for end > 0 && !isUsers(o.events[end-1]) {
		end--
	}
	return o.events[:end]
}

func (o *opening) question() string {
	if asked := o.asked(); len(asked) > 0 {
		return asked[len(asked)-1].content
	}
	return ""
}

// eachOpening visits the opening of each cell that has events.
func (t *Table) eachOpening(only []Case, visit func(row int, o *opening)) error {
	rows := rowFinder{table: t}
	var o opening
	finish := func() {
		if row, found := rows.find(o.key); found && len(o.events) > 0 {
			visit(row, &o)
		}
	}
	err := t.source.each(only, visitor{event: func(key results.Key, e *storedEvent) {
		if key != o.key {
			finish()
			o = opening{key: key, events: o.events[:0]}
		}
		o.whole = chain(o.whole, e.content)
		if !o.answered {
			o.events = append(o.events, *e)
			o.answered = e.timed
		}
	}})
	finish()
	return err
}

// A Sample is what was said in one case, on the seed where the candidate lost most.
type Sample struct {
	Seed          int
	Question      string
	Before, After Reply
}

// A Reply is what became of one cell. Its Status is empty if it was not played.
type Reply struct {
	Status results.Status
	// Text is the arm's last words. Reason says why a cell is not done.
	Text, Reason string

	score float64
	known bool
}

// Samples reads the whole texts of a few pairs.
func (c *Comparison) Samples(pairs []Pair) ([]Sample, error) {
	questions, err := c.table.Questions(pairs)
	if err != nil {
		return nil, err
	}
	bySeed, err := c.readSeeds(pairs)
	if err != nil {
		return nil, err
	}
	samples := make([]Sample, len(pairs))
	for i, p := range pairs {
		if seeds := bySeed[p.Row]; len(seeds) > 0 {
			samples[i] = *slices.MinFunc(seeds, func(a, b *Sample) int { return cmp.Compare(c.gainIn(a), c.gainIn(b)) })
		}
		samples[i].Question = questions[i]
	}
	return samples, nil
}

// readSeeds gives, by row, a sample for each seed.
func (c *Comparison) readSeeds(pairs []Pair) (map[int][]*Sample, error) {
	bySeed := map[int][]*Sample{}
	replyOf := func(key results.Key) *Reply {
		row, found := c.table.Row(CaseOf(key))
		if !found || key.Arm != c.Incumbent && key.Arm != c.Candidate {
			return &Reply{}
		}
		i := slices.IndexFunc(bySeed[row], func(s *Sample) bool { return s.Seed == key.Seed })
		if i < 0 {
			i = len(bySeed[row])
			bySeed[row] = append(bySeed[row], &Sample{Seed: key.Seed})
		}
		if key.Arm == c.Incumbent {
			return &bySeed[row][i].Before
		}
		return &bySeed[row][i].After
	}
	err := c.table.source.each(c.table.casesAt(pairs), visitor{
		cell: func(key results.Key, s *storedCell) {
			status := results.Status(strings.Clone(string(s.status)))
			*replyOf(key) = Reply{Status: status, Text: strings.Clone(s.text), Reason: strings.Clone(s.reason)}
		},
		score: func(key results.Key, s *storedScore) {
			if s.axis != c.Axis.Name {
				return
			}
			r := replyOf(key)
			r.score, r.known = s.value, s.known
			if !r.known && r.Status == results.Failed && FailsAsWorst(c.Axis) {
				r.score, r.known = c.Axis.Worst(), true
			}
		},
	})
	return bySeed, err
}

// gainIn ranks a case's seeds. With no candidate, the one where the incumbent did worst has the least.
func (c *Comparison) gainIn(s *Sample) float64 {
	switch {
	case c.Candidate == "" && s.Before.known:
		return direction(c.Axis) * s.Before.score
	case c.Axis.Pairwise && s.After.known:
		return s.After.score - cell.RestOfPair(s.After.score)
	case s.Before.known && s.After.known:
		return direction(c.Axis) * (s.After.score - s.Before.score)
	}
	return math.Inf(1)
}

package results

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// Judging sums up a run's labels.
type Judging struct {
	Labels   int      `json:"labels"`   // cells and axes that have one
	Replaced int      `json:"replaced"` // the journal keeps these too
	Self     bool     `json:"self_judged"`
	Served   []string `json:"served,omitempty"`
	Calls    int      `json:"calls"`
	Tokens   *float64 `json:"tokens"`
	Cost     *float64 `json:"cost"`
}

type labelKey struct {
	cell.Key
	axis string
}

type labelled struct {
	latest cell.Label // an empty one takes the place of no other
	calls  int
}

func (j *Journal) indexLabel(l cell.Label) {
	if j.labels == nil {
		j.labels = map[labelKey]labelled{}
	}
	key, sum := labelKey{l.Key, l.Axis}, &j.judging
	was := j.labels[key]
	switch {
	case l.Label == "":
	case was.latest.Label == "":
		sum.Labels++
	case was.latest.Cell == l.Cell && was.latest.Rubric == l.Rubric:
		sum.Replaced++
	}
	if l.Label != "" || was.latest.Label == "" {
		was.latest = l
	}
	was.calls += l.Calls
	j.labels[key] = was

	spent := l.Plus(chat.Usage{Tokens: sum.Tokens, Cost: sum.Cost})
	sum.Calls, sum.Tokens, sum.Cost = sum.Calls+l.Calls, spent.Tokens, spent.Cost
}

// AddLabel appends a label, or a judge's failure to give one.
func (j *Journal) AddLabel(l cell.Label) error { return j.add(line{Label: &l}) }

// Label returns the latest label of a cell on an axis, which may be empty or
// stale, and the calls that a judge has had about it.
func (j *Journal) Label(key cell.Key, axis string) (latest cell.Label, calls int) {
	l := j.labels[labelKey{key, axis}]
	return l.latest, l.calls
}

// Judging sums up the labels. Self and Served speak of those now in force by one judge.
func (j *Journal) Judging(judge string) Judging {
	sum := j.judging
	for _, l := range j.labels {
		if l := l.latest; l.Label != "" && l.Judge == judge {
			if sum.Self = sum.Self || l.Self; l.Served != "" && !slices.Contains(sum.Served, l.Served) {
				sum.Served = append(sum.Served, l.Served)
			}
		}
	}
	slices.Sort(sum.Served)
	return sum
}

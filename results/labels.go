package results

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
)

// Judging sums up a run's labels.
type Judging struct {
	Labels   int      `json:"labels"`   // cells and axes that have one; a pair has two
	Replaced int      `json:"replaced"` // the journal keeps these too
	Self     bool     `json:"self_judged"`
	Served   []string `json:"served,omitempty"`
	Calls    int      `json:"calls"`
	Tokens   *float64 `json:"tokens"`
	Cost     *float64 `json:"cost"`
	// Reused counts the labels that an earlier run paid for.
	Reused int `json:"reused,omitempty"`
	// Likeness is what the judge shares with an arm's model. Without Self, their replies told them apart.
	Likeness string `json:"likeness,omitempty"`
	// Identity has a hash of each name and file by which the judge's model is known. It is set beside an audit.
	Identity []string `json:"identity,omitempty"`
}

// AddLabel appends a label, or a judge's failure to give one.
func (j *Journal) AddLabel(l Label) error { return j.Add(entryOf(line{Label: &l})) }

// Label returns the latest label of a cell on an axis, which may be empty or
// stale, and the calls that a judge has had about it. The votes on a pair are not found by the axis alone.
func (j *Journal) Label(key Key, axis string) (latest Label, calls int) {
	found := j.labels.byCell[labelKey{key, axis}]
	return found.latest, found.calls
}

// Judging sums up the labels. Self, Served and Likeness speak of those now in force by one judge.
func (j *Journal) Judging(judge string) Judging { return j.labels.sum(judge) }

// A labelIndex holds the latest label of each cell and axis, and counts all of them.
type labelIndex struct {
	byCell                            map[labelKey]labelled
	labelled, replaced, calls, reused int
	spent                             amount
}

type labelKey struct {
	Key
	axis string
}

type labelled struct {
	latest Label // an empty one takes the place of no other
	// first is the receipt of the first label that was given to the latest question, and place is where that lies.
	first *Receipt
	place Place
	calls int
}

func (x *labelIndex) add(l Label, place Place) {
	if x.byCell == nil {
		x.byCell = map[labelKey]labelled{}
	}
	key := labelKey{l.Key, cell.SlotOf(l)}
	found := x.byCell[key]
	given := l.Label != ""
	x.count(found.latest, l, 1)
	if given || found.latest.Label == "" {
		found.latest = l
	}
	if given && l.Receipt != nil && (found.first == nil || found.first.Key != l.Receipt.Key) {
		found.first, found.place = l.Receipt, place
	}
	if l.Receipt.Reused() {
		x.reused++
		x.spent.add(nothingOf(l.Receipt.Took))
	}
	found.calls += l.Calls
	x.byCell[key] = found

	x.calls += l.Calls
	x.spent.add(l.Usage)
}

// count adds n to the count under which a label falls, given the one that its cell had before.
func (x *labelIndex) count(before, l Label, n int) {
	switch {
	case l.Label == "":
	case before.Label == "":
		x.labelled += n
	case before.Cell == l.Cell && before.Rubric == l.Rubric:
		x.replaced += n
	}
}

// undoing returns what takes back a person's label that is about to be added.
func (x *labelIndex) undoing(l Label) func() {
	key := labelKey{l.Key, cell.SlotOf(l)}
	before := x.byCell[key]
	return func() {
		x.count(before.latest, l, -1)
		x.byCell[key] = before
	}
}

func (x *labelIndex) sum(judge string) Judging {
	sum := Judging{
		Labels:   x.labelled,
		Replaced: x.replaced,
		Calls:    x.calls,
		Reused:   x.reused,
		Tokens:   x.spent.tokens.value(),
		Cost:     x.spent.cost.value(),
	}
	// Of several likenesses the last in order is kept, so that the sum does not depend on the map's.
	var proven, doubted string
	for _, found := range x.byCell {
		l := found.latest
		if l.Label == "" || l.Judge != judge {
			continue
		}
		sum.Self = sum.Self || l.Self
		if l.Self {
			proven = max(proven, l.Likeness)
		} else {
			doubted = max(doubted, l.Likeness)
		}
		if l.Served != "" && !slices.Contains(sum.Served, l.Served) {
			sum.Served = append(sum.Served, l.Served)
		}
	}
	slices.Sort(sum.Served)
	sum.Likeness = doubted
	if sum.Self {
		sum.Likeness = proven
	}
	return sum
}

package results

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
)

// mostTentative is how many labels can be taken back at one time. It is enough to mend a slip of the finger.
const mostTentative = 5

// AddTentative appends a person's label that may yet be taken back, to a journal that came from [ReadJournal].
// The label becomes final when five more follow it, or when any other kind of line does.
//
// It holds the lock only while it writes, and the label is durable when it returns. Under the lock it refuses a
// journal that is [Outdated], and then calls check, whose error also keeps it from writing.
func AddTentative(j *Journal, l Label, ofAudit bool, check func() error) error {
	if ofAudit {
		return addShared(j, line{Audit: &l, Tentative: true}, check)
	}
	return addShared(j, line{Label: &l, Tentative: true}, check)
}

// Withdraw takes back a tentative label, which then counts as never given. It has no effect on a final label.
// It writes as [AddTentative] does.
func Withdraw(j *Journal, l Label, check func() error) error {
	return addShared(j, line{Withdrawn: &withdrawn{l.Key, cell.SlotOf(l)}}, check)
}

// Tentative returns the labels that were given after a mark and can still be taken back, oldest first.
// Nothing may show their effect, or a label could be chosen to fit and leave no stamp.
// anyGiven also counts those that are now final or were taken back. The zero mark is the journal's start.
func Tentative(j *Journal, since Mark) (open []Label, anyGiven bool) {
	for _, t := range j.tentative.open {
		if t.at >= since.Bytes {
			open = append(open, t.label)
		}
	}
	return open, j.tentative.end > since.Bytes
}

// A withdrawn names a label that was taken back.
type withdrawn struct {
	Key
	Slot string `json:"slot"`
}

// A tentativeIndex holds the labels that can still be taken back.
type tentativeIndex struct {
	open []tentative // oldest first
	end  int64       // where the last line ends that gave such a label
}

// A tentative is such a label, with the way to take it back.
type tentative struct {
	label Label
	at    int64
	undo  func()
}

// indexTentative takes in a line before the other indexes do, since it must note what a label is about to change.
func indexTentative(j *Journal, l *line, at, end int64) {
	x := &j.tentative
	switch {
	case l.Withdrawn != nil:
		x.withdraw(*l.Withdrawn)
	case l.Tentative && l.Label != nil:
		x.add(tentative{*l.Label, at, j.labels.undoing(*l.Label)}, end)
	case l.Tentative && l.Audit != nil:
		x.add(tentative{*l.Audit, at, j.Audit.undoing(*l.Audit)}, end)
	default:
		// Whatever wrote this line may have read the labels.
		x.open = nil
	}
}

func (x *tentativeIndex) add(t tentative, end int64) {
	x.open = append(x.open, t)
	x.open = x.open[max(0, len(x.open)-mostTentative):]
	x.end = end
}

func (x *tentativeIndex) withdraw(w withdrawn) {
	for i, t := range slices.Backward(x.open) {
		if t.label.Key == w.Key && cell.SlotOf(t.label) == w.Slot {
			t.undo()
			x.open = slices.Delete(x.open, i, i+1)
			return
		}
	}
}

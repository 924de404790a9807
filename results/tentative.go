package results

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
)

// mostTentative is how many labels can be taken back at one time. It is enough to mend a slip of the finger.
const mostTentative = 5

// TentativeEntry is a journal's entry for a person's label that may yet be taken back.
// It becomes final when five more follow it, or when any other kind of line does.
func TentativeEntry(l Label, ofAudit bool) Entry {
	if ofAudit {
		return entryOf(line{Audit: &l, Tentative: true})
	}
	return entryOf(line{Label: &l, Tentative: true})
}

// WithdrawalEntry is a journal's entry that takes back a tentative label, which then counts as never given.
// It has no effect on a final label.
func WithdrawalEntry(l Label) Entry {
	return entryOf(line{Withdrawn: &withdrawn{l.Key, cell.SlotOf(l)}})
}

// A withdrawn names a label that was taken back.
type withdrawn struct {
	Key
	Slot string `json:"slot"`
}

// A TentativeIndex holds the labels that can still be taken back.
// Nothing may show their effect, or a label could be chosen to fit and leave no stamp.
type TentativeIndex struct {
	open []tentative // oldest first
	end  int64       // where the last line ends that gave such a label
}

// A tentative is such a label, with the way to take it back.
type tentative struct {
	label Label
	at    int64
	undo  func()
}

// Since returns those that were given after a mark, oldest first. The zero mark gives all of them.
func (x *TentativeIndex) Since(m Mark) (labels []Label) {
	for _, t := range x.open {
		if t.at >= m.Bytes {
			labels = append(labels, t.label)
		}
	}
	return labels
}

// GivenSince reports whether one was given after a mark, even if it is now final or was taken back.
func (x *TentativeIndex) GivenSince(m Mark) bool { return x.end > m.Bytes }

// indexTentative takes in a line before the other indexes do, since it must note what a label is about to change.
func indexTentative(j *Journal, l *line, at, end int64) {
	x := &j.Tentative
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

func (x *TentativeIndex) add(t tentative, end int64) {
	x.open = append(x.open, t)
	x.open = x.open[max(0, len(x.open)-mostTentative):]
	x.end = end
}

func (x *TentativeIndex) withdraw(w withdrawn) {
	for i, t := range slices.Backward(x.open) {
		if t.label.Key == w.Key && cell.SlotOf(t.label) == w.Slot {
			t.undo()
			x.open = slices.Delete(x.open, i, i+1)
			return
		}
	}
}

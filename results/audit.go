package results

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/verdict"
)

// An Audit sets the judge's labels beside people's, for one candidate and the incumbent on one axis.
type Audit struct {
	Arm  string `json:"arm"`
	Axis string `json:"axis"`
	// Test is at_least or at_most under such a rule, and is otherwise empty. Those rules read the candidate's
	// own level, so the audit is then of that level, and not of the difference between the arms.
	Test verdict.Test `json:"test,omitempty"`
	// Units were labelled by people. The judge gave the same label as they did on Agreed of those Labels.
	Units  int `json:"units"`
	Labels int `json:"labels"`
	Agreed int `json:"agreed"`

	// Bias is how much more the judge favours the candidate than people do, in the axis's units.
	// Low and High are its interval.
	Bias float64 `json:"bias"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// FavoursCandidate is set when the interval lies above 0.
	FavoursCandidate bool `json:"favours_candidate"`
}

// AuditEntry is a journal's entry for a label that a person gave for an audit.
// An empty label asks for one, and names the judge that is audited.
func AuditEntry(l Label) Entry { return entryOf(line{Audit: &l}) }

// BiasEntry is a journal's entry that says that the run is held for the bias of the judge with this hash.
func BiasEntry(judge string) Entry { return entryOf(line{Biased: judge}) }

// VoidEntry is a journal's entry that voids all its looks, so that another judge starts from the first unit.
func VoidEntry() Entry { return entryOf(line{Void: true}) }

// An AuditIndex holds the labels of a run's audits. They are never the judge's, and give no score.
type AuditIndex struct {
	// The run has Asked people for so many labels, and they have Given so many.
	// Replaced counts the labels that took the place of another.
	Asked, Given, Replaced int
	// Judge is the hash of the one for whose audit people were asked, and Biased of the one that the run was held for.
	// A [VoidEntry] clears both, and sets Voided.
	Judge, Biased string
	Voided        bool

	latest map[labelKey]Label
}

// Latest returns the latest label that is stored for a blank one. It may be empty or stale.
func (x *AuditIndex) Latest(blank Label) Label {
	return x.latest[labelKey{blank.Key, cell.SlotOf(blank)}]
}

// AsksFor reports whether the run has asked people for a label, whether or not they have given it.
func (x *AuditIndex) AsksFor(blank Label) bool { return x.Latest(blank).Cell == blank.Cell }

func (x *AuditIndex) add(l Label) {
	if x.latest == nil {
		x.latest = map[labelKey]Label{}
	}
	if l.Label == "" {
		x.Judge = l.Judge
	}
	x.count(x.Latest(l), l, 1)
	x.latest[labelKey{l.Key, cell.SlotOf(l)}] = l
}

// count adds n to the count under which a label falls, given the one that its cell had before.
func (x *AuditIndex) count(before, l Label, n int) {
	switch {
	case l.Label == "":
		x.Asked += n
	case before.Label == "":
		x.Given += n
	default:
		x.Replaced += n
	}
}

// undoing returns what takes back a label that is about to be added.
func (x *AuditIndex) undoing(l Label) func() {
	before := x.Latest(l)
	return func() {
		x.count(before, l, -1)
		x.latest[labelKey{l.Key, cell.SlotOf(l)}] = before
	}
}

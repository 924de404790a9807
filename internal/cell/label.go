package cell

import (
	"strconv"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

// Human stands for the judge's hash when people label.
const Human = "human"

// A Label is one answer to a rubric about a cell. If the judge gave none, Label
// is empty and Reason says why.
type Label struct {
	Key
	Axis string `json:"axis"`
	// Order is set on a vote between a candidate's reply and the incumbent's. It is the candidate's place: 1 or 2.
	Order int `json:"order,omitempty"`
	// It holds for as long as these three hashes do.
	Cell   string `json:"cell"`
	Rubric string `json:"rubric"`
	Judge  string `json:"judge"`

	Label  string    `json:"label"`
	Reason string    `json:"reason,omitempty"`
	Date   time.Time `json:"date"`
	Served string    `json:"served,omitempty"`
	Self   bool      `json:"self,omitempty"` // the judge is an arm's own model
	Calls  int       `json:"calls,omitempty"`
	// Likeness is what the judge shares with an arm's model. Without Self, their replies told them apart.
	Likeness string `json:"likeness,omitempty"`
	// Receipt is set on a label that later runs may reuse, and on one that is reused.
	Receipt *Receipt `json:"receipt,omitempty"`
	chat.Usage
}

// The orders in which a pair of replies is shown.
const (
	CandidateFirst  = 1
	CandidateSecond = 2
)

// RestOfPair is what one cell of a pair scores on an axis with prefer, if the other has this share of the votes.
// Only the candidate's share is stored.
func RestOfPair(share float64) float64 { return 1 - share }

// SlotOf is what a label is found by among its cell's: the axis, and the order if it has one.
func SlotOf(l Label) string {
	if l.Order == 0 {
		return l.Axis
	}
	return l.Axis + "\n" + strconv.Itoa(l.Order)
}

// Slots are all in which a cell may have a label on an axis.
func Slots(axis string) []string {
	first, second := Label{Axis: axis, Order: CandidateFirst}, Label{Axis: axis, Order: CandidateSecond}
	return []string{axis, SlotOf(first), SlotOf(second)}
}

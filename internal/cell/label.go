package cell

import (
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

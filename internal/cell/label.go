package cell

import (
	"slices"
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
	chat.Usage
}

// The stamps of judged scores.
const (
	SelfJudged  = "self_judged"
	Unqualified = "unqualified_judge"
	Relabelled  = "relabelled"
)

// StampsOn returns those of a run's stamps that apply to an axis of this kind.
// Another tool does not say which of its scores a judge had a hand in.
func StampsOn(kind string, stamps []string) []string {
	ofJudge := func(stamp string) bool { return stamp == SelfJudged || stamp == Unqualified }
	if kind == Judged || !slices.ContainsFunc(stamps, ofJudge) || slices.Contains(stamps, "recorded") {
		return stamps
	}
	return slices.DeleteFunc(slices.Clone(stamps), ofJudge)
}

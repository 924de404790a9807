// Package cell holds the plain types of the smallest thing recorded: one arm,
// one scene, one case, one seed.
package cell

import (
	"context"
	"fmt"

	"github.com/masterwork/masterwork/internal/chat"
)

// A Player plays one arm. An error is a [chat.Loss] or the context's own;
// whatever the arm itself did wrong is in the Play.
type Player interface {
	Play(context.Context, Job) (Play, error)
}

// A Scorer measures a play.
type Scorer interface {
	Score(context.Context, Play) ([]Score, error)
}

// A Key names a cell.
type Key struct {
	Arm    string `json:"arm"`
	Scene  string `json:"scene"`
	CaseID string `json:"case_id"`
	Seed   int    `json:"seed"`
}

func (k Key) String() string {
	if k.CaseID == "" {
		return fmt.Sprintf("%s/%s seed %d", k.Arm, k.Scene, k.Seed)
	}
	return fmt.Sprintf("%s/%s/%s seed %d", k.Arm, k.Scene, k.CaseID, k.Seed)
}

// A Job is a cell to be played.
type Job struct {
	Key
	SamplingSeed int
	History      []chat.Message
	Input        string
	Rehearse     func(well bool) (chat.Message, error) // for the simulated model alone
}

// A Status says whether a cell can be scored.
type Status string

// The statuses.
const (
	Done   Status = "done"   // the arm answered, however badly
	Lost   Status = "lost"   // the surroundings failed: played again
	Failed Status = "failed" // perhaps the arm's fault: never redrawn
)

// A Play is what an arm did in a cell.
type Play struct {
	Key
	Status   Status             `json:"status"`
	Reason   string             `json:"reason,omitempty"`
	Text     string             `json:"text,omitempty"`
	Events   []Event            `json:"events,omitempty"`
	Reported map[string]float64 `json:"reported,omitempty"`
	chat.Usage
	Seconds    float64 `json:"seconds"`
	Served     string  `json:"served,omitempty"`
	Retries    int     `json:"retries,omitempty"`
	Truncated  bool    `json:"truncated,omitempty"`
	Overflowed bool    `json:"overflowed,omitempty"`
	Recorded   bool    `json:"recorded,omitempty"` // played elsewhere
	// Leaked is set when the reply held a key. What is left after striking it
	// could pass a check that the reply would have failed, so it is not scored.
	Leaked bool `json:"leaked,omitempty"`
}

// Types of event.
const (
	Message    = "message"
	Reasoning  = "reasoning"
	ToolCall   = "tool_call"
	ToolResult = "tool_result"
)

// An Event is a message, a tool call or a result.
type Event struct {
	Role    string   `json:"role"`
	Type    string   `json:"type"`
	Tool    string   `json:"tool,omitempty"`
	Content string   `json:"content"`
	Tokens  *float64 `json:"tokens,omitempty"`
	Seconds *float64 `json:"seconds,omitempty"`
}

// The axes that every cell gets.
const (
	Tokens  = "tokens"
	Cost    = "cost"
	Seconds = "seconds"
)

// BuiltIn reports whether an axis is one of those.
func BuiltIn(axis string) bool { return axis == Tokens || axis == Cost || axis == Seconds }

// Counted is the kind of an axis computed from what a cell did.
const Counted = "counted"

// A Score is one axis of one cell. An absent value is nil. Why explains that,
// or holds what a failing checker said.
type Score struct {
	Axis  string   `json:"axis"`
	Value *float64 `json:"value"`
	Why   string   `json:"why,omitempty"`
}

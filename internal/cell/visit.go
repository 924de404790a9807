package cell

import (
	"context"

	"github.com/masterwork/masterwork/internal/chat"
)

// A Visit takes an arm's turns in one cell, and answers them from a world, MCP servers or a user.
// Its methods must not be called concurrently.
type Visit interface {
	Tools() []chat.Tool
	// Events are all so far. They begin with the case's earlier turns.
	Events() []Event
	// Task is what the arm is told first.
	Task() string
	// Take plays the events of one turn, and returns what the arm is told next.
	Take(ctx context.Context, turn []Event) (answer []Event, ending Ending, err error)
	// Note adds steps that a program took by itself. Nothing answers them.
	Note(steps []Event)
	// Rehearse is the next move of the simulated model.
	Rehearse(ctx context.Context, well bool) (chat.Message, error)
}

// An Ending says why a visit is over. It is empty while the visit goes on.
type Ending string

// The endings.
const (
	Finished   Ending = "finished"
	Spent      Ending = "spent"        // the budget of calls
	OutOfTurns Ending = "out_of_turns" // the simulated user's
)

// An Outcome is what a world or an MCP server makes of a call, or a world of an arm's words.
type Outcome struct {
	Reply string
	// Bad is set for a call to an unknown tool, or with invalid arguments.
	Bad bool
	// Done ends the cell, and Task starts an episode. Only a world sets these two.
	Done bool
	Task string
}

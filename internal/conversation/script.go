// Package conversation plays the user who answers an arm: a model with a brief, or a script.
//
// Start with [NewSimulated] or [NewScript]. Each serves one cell, and is told only the arm's words.
package conversation

import (
	"context"

	"github.com/masterwork/masterwork/internal/cell"
)

// A Script says fixed turns, whatever the arm replies.
type Script struct {
	// turns are those that are yet to be said.
	turns []string
}

// NewScript takes one turn or more.
func NewScript(turns []string) *Script { return &Script{turns} }

// Open gives the script's first turn, unless the scene has an opening of its own.
func (s *Script) Open(ctx context.Context, given string) (string, error) {
	if given != "" {
		return given, nil
	}
	words, _, err := s.Answer(ctx, "")
	return words, err
}

// Answer gives the next turn, and ends the conversation when there is none.
func (s *Script) Answer(context.Context, string) (words string, ending cell.Ending, err error) {
	if len(s.turns) == 0 {
		return "", cell.Finished, nil
	}
	words, s.turns = s.turns[0], s.turns[1:]
	return words, "", nil
}

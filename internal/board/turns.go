package board

import (
	"slices"

	"github.com/masterwork/masterwork/results"
)

// Under first_of, the candidates play one after another. The look that stops one says whose turn is next, if anyone's.

// A turn is where a candidate stands in that order.
type turn int

const (
	begun turn = iota // as every arm is under any other gate
	waiting
	// neverCame is final, even if the run is carried on for another candidate.
	neverCame
)

// awaitTurns has every candidate but the first wait.
func awaitTurns(s *Schedule) {
	for _, arm := range s.Turns[min(1, len(s.Turns)):] {
		s.courses[arm].turn = waiting
	}
}

// passTurn follows a look that has been applied.
func passTurn(s *Schedule, look results.Look) {
	for _, arm := range s.Turns {
		if s.courses[arm].turn == waiting && s.names[arm] == look.Turn {
			s.courses[arm].turn = begun
		}
	}
	if len(s.Turns) == 0 || len(s.Playing()) > 0 {
		return
	}
	for _, arm := range s.Turns {
		if s.courses[arm].turn == waiting {
			s.courses[arm].turn = neverCame
		}
	}
}

// NextTurn is the first candidate that waits for its turn, or [NoArm].
func NextTurn(b *Board) int {
	for _, arm := range b.Turns {
		if b.courses[arm].turn == waiting {
			return arm
		}
	}
	return NoArm
}

// HasBegun is false for a candidate whose turn has not come.
func HasBegun(b *Board, arm int) bool { return b.courses[arm].turn == begun }

// PlaysLater reports whether a candidate plays the cases after the incumbent has, and not beside it.
func PlaysLater(b *Board, arm int) bool { return slices.Index(b.Turns, arm) > 0 }

// HasCells reports whether the journal has a cell of an arm, even one that counts for nothing.
func HasCells(b *Board, arm int) bool {
	for i := arm; i < len(b.Cells); i += b.arms {
		if b.journal.Has(b.Key(i)) {
			return true
		}
	}
	return false
}

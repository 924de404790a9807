package board

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/judge"
)

// Subjects has one for each judged axis of a cell, which has this play.
func Subjects(b *Board, i int, play cell.Play) ([]judge.Subject, error) {
	return judge.Subjects(b.Task(i).Scene, play, b.journal)
}

// Subject reads a played cell, as the subject of one of its scene's judged axes.
func Subject(b *Board, i int, axis string) (judge.Subject, error) {
	play, _, err := b.Stored(i)
	if err != nil {
		return judge.Subject{}, err
	}
	subjects, err := Subjects(b, i, play)
	if err != nil {
		return judge.Subject{}, err
	}
	return subjects[slices.IndexFunc(subjects, func(s judge.Subject) bool { return s.Rubric.Axis.Name == axis })], nil
}

// Labels finds the labels that give a board its scores.
func Labels(b *Board) judge.Labels {
	return func(blank cell.Label) cell.Label {
		label, _ := b.journal.Label(blank.Key, cell.SlotOf(blank))
		return label
	}
}

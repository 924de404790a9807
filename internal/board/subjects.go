package board

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/judge"
)

// Subjects has one for each judged axis of a cell, which has this play.
func Subjects(b *Board, i int, play cell.Play) ([]judge.Subject, error) {
	return judge.Subjects(b.Task(i).Scene, play, b.journal)
}

// Labels finds the labels that give a board its scores.
func Labels(b *Board) judge.Labels {
	return func(blank cell.Label) cell.Label {
		label, _ := b.journal.Label(blank.Key, cell.SlotOf(blank))
		return label
	}
}

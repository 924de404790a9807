package reuse

import (
	"path/filepath"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/results"
)

// Play returns the stored play of a key, as a cell of an arm. What the arm changed in a workdir is in its Work.
// ok is false if there is none to use, or if it can no longer be read whole.
func Play(s *Store, key Key, a *arm.Arm) (play cell.Play, ok bool) {
	first, unchecked, ok := s.take(key, a.Traits().Opaque)
	if !ok {
		return play, false
	}
	return readPlay(first, a, unchecked)
}

// Foresee is [Play] for a forecast, which takes it that no model has changed.
func Foresee(s *Store, key Key, a *arm.Arm) (play cell.Play, ok bool) {
	first, _, ok := s.first(key)
	if !ok {
		return play, false
	}
	return readPlay(first, a, true)
}

func readPlay(first stored, a *arm.Arm, unchecked bool) (play cell.Play, ok bool) {
	read, _ := results.ReadPlace(first.dir, first.place)
	if read == nil || !isReceiptOf(read.Receipt, first) {
		return play, false
	}
	play = *read
	play.Arm = a.Name
	play.Redraws = first.head.Redraws[first.place.At]
	play.Receipt = reused(play.Receipt, first, cell.Calls(&play), play.Usage, unchecked)
	if play.Receipt.Price != priceOf(a.Rates()) {
		// A price is no part of the key, and no run mixes two.
		play.Cost = cell.CostAt(&play, a.Rates())
	}
	if play.Changes == "" {
		return play, true
	}
	work, err := workdir.Load(first.dir, play.Changes)
	play.Work, play.Changes = work, ""
	return play, err == nil
}

// Label returns the stored label of a key. It is yet to be given its cell.
func Label(s *Store, key Key, j *plan.Judge) (label cell.Label, ok bool) {
	first, unchecked, ok := s.take(key, j.Model.Launch != nil)
	if !ok {
		return label, false
	}
	_, read := results.ReadPlace(first.dir, first.place)
	if read == nil || !isReceiptOf(read.Receipt, first) {
		return label, false
	}
	label = *read
	label.Receipt = reused(label.Receipt, first, label.Calls, label.Usage, unchecked)
	label.Calls, label.Usage = 0, chat.Usage{}
	return label, true
}

// isReceiptOf guards against a journal that was replaced after its index was read.
func isReceiptOf(r *cell.Receipt, s stored) bool { return r != nil && r.Key == s.key.String() }

func reused(r *cell.Receipt, from stored, calls int, took chat.Usage, unchecked bool) *cell.Receipt {
	copied := *r
	copied.From = filepath.Base(from.dir)
	copied.Calls, copied.Took, copied.Unchecked = calls, took, unchecked
	return &copied
}

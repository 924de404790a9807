package play

import (
	"cmp"
	"context"
	"reflect"
	"sync"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
)

// A recorder lets many goroutines add to a grid's journal and board.
type recorder struct {
	Grid
	// mu guards the journal, the ledger and the board's cells.
	mu sync.Mutex
}

func (r *recorder) started() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Run.Started()
}

func (r *recorder) isPlayed(i int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return board.IsPlayed(r.Board.Cells[i])
}

func (r *recorder) stored(i int) (cell.Play, []cell.Score, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Board.Stored(i)
}

// savePlay stores a play, and its scores if it has them yet.
func (r *recorder) savePlay(i int, play cell.Play, scores []cell.Score) error {
	// The slow parts come before the lock.
	entry, summary := results.Prepare(play, scores), board.Summarise(play)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.sameModel(i, play); err != nil {
		return r.noteDiscarded(play, err)
	}
	// The attempts are spent before the first done cell is written, so that a crash cannot show a result for free.
	if play.Status == cell.Done && !r.Run.Started() {
		if err := Start(r.Terms, r.Run); err != nil {
			return err
		}
	}
	if showsResult(summary) {
		if err := r.spendTurn(r.Board.ArmOf(i)); err != nil {
			return err
		}
	}
	if err := r.Run.Journal.Add(entry); err != nil {
		return err
	}
	play.Redraws = r.Run.Journal.Redraws.Of(play.Key)
	r.Board.SetPlay(i, play, summary)
	if scores != nil {
		r.Board.SetScores(i, scores)
	}
	return nil
}

// sameModel holds a play that another model gave than the arm's earlier ones.
func (r *recorder) sameModel(i int, play cell.Play) error {
	if play.Status != cell.Done || r.Terms.Exceptions().AllowNonstandard {
		return nil
	}
	if was, now, changed := board.UserChange(r.Board, &play); changed {
		return decide.UserChanged(play.Scene, was, now)
	}
	if was, now, changed := board.ModelChange(r.Board, r.Board.ArmOf(i), &play); changed {
		h := decide.ModelChanged(play.Arm, was, now)
		if r.Terms.Gate == nil && r.Terms.Kind == ledger.Run && r.Board.Count(board.IsReused) > 0 {
			h.Next += "\nor add --fresh to the command, for a new run without stored plays"
		}
		return h
	}
	return nil
}

// discard stores only what a play took, and that its cell will be redrawn. It returns why the play is not kept.
func (r *recorder) discard(play cell.Play, why error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.noteDiscarded(play, why)
}

// noteDiscarded is [recorder.discard] for a caller that has the lock.
func (r *recorder) noteDiscarded(play cell.Play, why error) error {
	if play.Receipt.Reused() {
		return why
	}
	journal := r.Run.Journal
	if redraws := redrawsOfDiscarded(play, why); len(redraws) > 0 {
		if err := journal.Add(results.RedrawEntry(play.Key, redraws...)); err != nil {
			return err
		}
	}
	return cmp.Or(journal.AddSpent(play), why)
}

// score scores a stored play. before are the scores that it has, if any.
func (r *recorder) score(ctx context.Context, i int, play cell.Play, before []cell.Score) error {
	s := r.Board.Task(i).Scene
	scores, err := s.Score(ctx, play, r.Host.SceneEnv())
	if err != nil {
		return err
	}
	redrawn := false
	for n := range min(len(before), len(scores)) {
		if before[n].Value != nil || r.Board.OnFailure.Settles(before[n]) {
			// An outcome is not drawn again.
			scores[n] = before[n]
		}
		redrawn = redrawn || scores[n].Value != nil && s.MayHideOutcome(before[n])
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if redrawn {
		if err := r.noteRedraw(i, chat.Redraw{Cause: "its check crashed or timed out", Doubtful: true}); err != nil {
			return err
		}
	}
	if err := ApplyLabels(r.Board, i, play, scores); err != nil {
		return err
	}
	return r.saveScores(i, before, scores)
}

// saveScores needs the lock, if other goroutines are at work.
func (r *recorder) saveScores(i int, before, scores []cell.Score) error {
	if before != nil && reflect.DeepEqual(before, scores) {
		return nil
	}
	if err := r.Run.Journal.AddScores(r.Board.Key(i), scores); err != nil {
		return err
	}
	r.Board.SetScores(i, scores)
	return nil
}

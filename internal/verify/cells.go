package verify

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
)

// A cellCheck scores a board's cells again, several at once.
type cellCheck struct {
	env scene.Env
	// mu guards the findings, the board and its journal.
	mu       sync.Mutex
	findings *Findings
	board    *board.Board
}

// CheckCells replays and scores every stored cell again, and puts the new scores on the board.
func (f *Findings) CheckCells(ctx context.Context, b *board.Board, env scene.Env, concurrency int) error {
	c := &cellCheck{env: env, findings: f, board: b}
	return play.Each(ctx, concurrency, b.Where(board.IsPlayed), c.check)
}

func (c *cellCheck) check(ctx context.Context, i int) error {
	c.mu.Lock()
	played, stored, err := c.board.Stored(i)
	c.mu.Unlock()
	if err != nil || stored == nil {
		return err
	}
	s := c.board.Task(i).Scene
	scores, departure, err := s.Audit(ctx, played, c.env)
	if err != nil {
		return err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.findings
	play.ApplyLabels(c.board, i, played, scores)
	f.Scores += len(scores)
	if s.Replays() && played.Status == cell.Done {
		f.Replayed++
	}
	if departure != "" {
		f.Fault("journal.jsonl: %s: %s", played.Key, departure)
		return nil
	}
	if !slices.EqualFunc(stored, scores, sameScore) {
		f.compareScores(s, played.Key, stored, scores)
	}
	if played.Changes != "" {
		if _, err := workdir.Load(c.env.RunDir, played.Changes); err != nil {
			f.Fault("work: %s: %v", played.Key, err)
		}
	}
	c.board.SetScores(i, scores)
	return nil
}

// sameScore spares nearly every cell the slow comparison that names what differs.
func sameScore(a, b cell.Score) bool {
	if a.Value == nil || b.Value == nil {
		return a.Axis == b.Axis && a.Value == b.Value
	}
	return a.Axis == b.Axis && *a.Value == *b.Value
}

// compareScores notes each stored score that came out otherwise. A user's program may be flaky,
// so in a journal that is whole the stored score of one stands, and is put back in scores.
func (f *Findings) compareScores(s *scene.Scene, key cell.Key, stored, scores []cell.Score) {
	before := cell.ByAxis(stored)
	for _, d := range differ.Values(before, cell.ByAxis(scores)) {
		found := fmt.Sprintf("%s: the score on %s is %s, and comes out as %s", key, d.Field, d.Found, d.Expected)
		n := slices.IndexFunc(scores, func(score cell.Score) bool { return score.Axis == d.Field })
		if n >= 0 && scores[n].Why != "" {
			found += " (" + scores[n].Why + ")"
		}
		if !f.journalWhole || n < 0 || !s.Runs(d.Field) {
			f.Fault("journal.jsonl: %s", found)
			continue
		}
		scores[n].Value = before[d.Field]
		f.Unrepeated++
		// The greatest is the same whatever the order in which the cells were checked.
		f.Example = max(f.Example, found)
	}
}

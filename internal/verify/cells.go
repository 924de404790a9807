package verify

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
)

// A cellCheck scores a board's cells again, several at once.
type cellCheck struct {
	env scene.Env
	// older is set for a run that was scored before the checks were corrected.
	older bool
	// mu guards the findings, the board and its journal.
	mu       sync.Mutex
	findings *Findings
	board    *board.Board
	// imagesChecked has the names of the stored images that have been read.
	imagesChecked sync.Map
}

// CheckCells replays and scores every stored cell again, and puts the new scores on the board.
// In an older run, a score that a corrected check gives otherwise stands as it is stored.
func (f *Findings) CheckCells(ctx context.Context, b *board.Board, env scene.Env, concurrency int, older bool) error {
	c := &cellCheck{env: env, older: older, findings: f, board: b}
	return play.Each(ctx, concurrency, b.Where(board.IsPlayed), c.check)
}

func (c *cellCheck) check(ctx context.Context, i int) error {
	c.mu.Lock()
	played, stored, err := c.board.Stored(i)
	c.mu.Unlock()
	if err != nil || stored == nil {
		return err
	}
	c.checkImages(played)
	s := c.board.Task(i).Scene
	scores, departure, err := s.Audit(ctx, played, c.env)
	if err != nil {
		return err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.findings
	if err := play.ApplyLabels(c.board, i, played, scores); err != nil {
		return err
	}
	keepUnpaired(s, stored, scores)
	f.Scores += len(scores)
	if s.Replays() && played.Status == cell.Done {
		f.Replayed++
	}
	if played.Status == cell.Done && (played.MCPTools != nil || cell.UserOf(&played) != nil) {
		f.AsRecorded++
	}
	if departure != "" {
		f.Fault("journal.jsonl: %s: %s", played.Key, departure)
		return nil
	}
	if corrected := c.corrected(s, played, stored); corrected != nil {
		f.Corrections.add(played.Key, stored, corrected)
		restore(scores, stored, corrected)
	}
	// This spares nearly every cell the slow comparison that names what differs.
	if !slices.EqualFunc(stored, scores, cell.Score.Same) {
		f.compareScores(s, played.Key, stored, scores)
	}
	// The run counted an absent score by its cause, which need not come again.
	for n := range min(len(scores), len(stored)) {
		scores[n].TimedOut, scores[n].Why = stored[n].TimedOut, stored[n].Why
	}
	if played.Changes != "" {
		if _, err := workdir.Load(c.env.RunDir, played.Changes); err != nil {
			f.Fault("work: %s: %v", played.Key, err)
		}
	}
	c.board.SetScores(i, scores)
	return nil
}

// keepUnpaired leaves absent a tie between identical replies that the run has yet to find.
// A candidate's cell may be scored before the incumbent's is played, and the run may end before it labels.
func keepUnpaired(s *scene.Scene, stored, scores []cell.Score) {
	for n := range min(len(scores), len(stored)) {
		if scene.Prefers(s, scores[n].Axis) && stored[n].Value == nil && scores[n].Why == judge.IdenticalReplies {
			scores[n].Value = nil
		}
	}
}

// checkImages reads each stored image once, however many cells had it.
func (c *cellCheck) checkImages(played cell.Play) {
	for _, name := range played.Images {
		if _, checked := c.imagesChecked.LoadOrStore(name, true); checked {
			continue
		}
		if _, err := imagefile.Load(c.env.RunDir, name); err != nil {
			c.mu.Lock()
			c.findings.Fault("images: %s is gone or altered; copy there the image that has this SHA-256", name)
			c.mu.Unlock()
		}
	}
}

// corrected is nil unless the ledger vouches for the stored scores, and an earlier version gave them.
func (c *cellCheck) corrected(s *scene.Scene, played cell.Play, stored []cell.Score) []cell.Score {
	if !c.older || !c.findings.journalWhole {
		return nil
	}
	return s.Corrected(played, stored)
}

// restore puts back in scores each stored one that a correction would change.
func restore(scores, stored, corrected []cell.Score) {
	for n := range min(len(scores), len(stored)) {
		if !stored[n].Same(corrected[n]) && scores[n].Axis == stored[n].Axis {
			scores[n] = stored[n]
		}
	}
}

// compareScores notes each stored score that came out otherwise. A user's program may be flaky, and any
// check may be slow, so in a journal that is whole the stored score of one stands, and is put back in scores.
func (f *Findings) compareScores(s *scene.Scene, key cell.Key, stored, scores []cell.Score) {
	for _, d := range differ.Values(cell.ByAxis(stored), cell.ByAxis(scores)) {
		found := describe(key, d)
		was, now := indexOf(stored, d.Field), indexOf(scores, d.Field)
		if now >= 0 && scores[now].Why != "" {
			found += " (" + scores[now].Why + ")"
		}
		mayVary := was >= 0 && now >= 0 && (s.Runs(d.Field) || stored[was].TimedOut || scores[now].TimedOut)
		if !f.journalWhole || !mayVary {
			f.Fault("journal.jsonl: %s", found)
			continue
		}
		scores[now].Value = stored[was].Value
		f.Unrepeated++
		// The greatest is the same whatever the order in which the cells were checked.
		f.Example = max(f.Example, found)
	}
}

func describe(key cell.Key, d differ.Difference) string {
	return fmt.Sprintf("%s: the score on %s is %s, and comes out as %s", key, d.Field, d.Found, d.Expected)
}

func indexOf(scores []cell.Score, axis string) int {
	return slices.IndexFunc(scores, func(score cell.Score) bool { return score.Axis == axis })
}

package cast

import (
	"context"
	"os"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
)

// prepare gives a play its workdir. That lies outside the workshop, where an
// arm's git would find the user's repository.
func (c *Cast) prepare(ctx context.Context, s *scene.Scene, play *cell.Play) (err error) {
	c.mu.Lock()
	if c.scratch == "" {
		if c.scratch, err = os.MkdirTemp("", "masterwork-"); err == nil {
			c.forget = proc.RemoveAtExit(disk.Abs(c.scratch))
		}
	}
	scratch := c.scratch
	c.mu.Unlock()
	if err != nil {
		return disk.Unwritable(os.TempDir(), err)
	}
	ctx, cancel := c.patiently(ctx)
	defer cancel()
	if play.Dir, err = s.Prepare(ctx, play.Key, scratch); err != nil {
		return err
	}
	if play.PutBack, err = workdir.Hold(play.Dir, s.Guarded()); err != nil {
		return &chat.Loss{Cause: "the check's files in the workdir cannot be read: " + err.Error(), Way: "mend the setup"}
	}
	return nil
}

// inWorkdir plays a cell in a fresh copy, which stands until the cell is scored.
func (c *Cast) inWorkdir(ctx context.Context, s *scene.Scene, player cell.Player, job cell.Job) (cell.Play, error) {
	room := cell.Play{Key: job.Key}
	if err := c.prepare(ctx, s, &room); err != nil {
		return room, err
	}
	job.Dir = room.Dir
	before, unread := workdir.Look(job.Dir, s.Editable)
	play, err := c.timed(ctx, player, job)
	if play.Dir, play.PutBack = room.Dir, room.PutBack; err != nil {
		return play, err
	}
	var changes []byte
	if unread == nil {
		changes = workdir.Changes(job.Dir, s.Editable, before, c.pool.Keys.FromReply)
	}
	if c.Run == "" {
		play.Work = changes
	} else if changes != nil {
		play.Changes, err = workdir.Save(c.Run, changes)
	}
	if s.Editable != nil {
		workdir.Discard(play.Dir)
		play.Dir = ""
	}
	return play, err
}

// rebuild makes a play's workdir again from the changes that were kept.
func (c *Cast) rebuild(ctx context.Context, s *scene.Scene, play *cell.Play) (err error) {
	changes := play.Work
	if changes == nil {
		changes, err = workdir.Load(c.Run, play.Changes)
	}
	if err == nil {
		err = c.prepare(ctx, s, play)
	}
	if err == nil {
		err = workdir.Apply(play.Dir, changes)
	}
	if err != nil {
		play.Dir = ""
	}
	return err
}

package cast

import (
	"context"
	"os"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
)

// prepare puts a workdir outside the workshop, where an arm's git would find the user's repository.
func (c *Cast) prepare(ctx context.Context, s *scene.Scene, key cell.Key) (dir string, err error) {
	c.mu.Lock()
	if c.scratch == "" {
		c.scratch, err = os.MkdirTemp("", "masterwork-")
	}
	scratch := c.scratch
	c.mu.Unlock()
	if err != nil {
		return "", disk.Unwritable(os.TempDir(), err)
	}
	ctx, cancel := c.patiently(ctx)
	defer cancel()
	return s.Prepare(ctx, key, scratch)
}

// inWorkdir plays a cell in a fresh copy, which stands until the cell is scored.
func (c *Cast) inWorkdir(ctx context.Context, s *scene.Scene, player cell.Player, job cell.Job) (play cell.Play, err error) {
	play.Key = job.Key
	if job.Dir, err = c.prepare(ctx, s, job.Key); err != nil {
		return play, err
	}
	before, unread := workdir.Look(job.Dir)
	play, err = c.timed(ctx, player, job)
	if play.Dir = job.Dir; err != nil || unread != nil || c.Run == "" {
		return play, err
	}
	if changes := workdir.Changes(job.Dir, before, c.pool.Keys.FromReply); changes != nil {
		play.Changes, err = workdir.Save(c.Run, changes)
	}
	return play, err
}

// rebuild makes a stored play's workdir again, as the arm left it.
func (c *Cast) rebuild(ctx context.Context, s *scene.Scene, play cell.Play) (string, error) {
	changes, err := workdir.Load(c.Run, play.Changes)
	if err != nil {
		return "", err
	}
	dir, err := c.prepare(ctx, s, play.Key)
	if err == nil {
		err = workdir.Apply(dir, changes)
	}
	if err != nil {
		return "", err
	}
	return dir, nil
}

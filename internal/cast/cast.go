// Package cast brings a plan's arms to life: it holds the ceremonies that are
// due, launches the servers, and plays one cell at a time.
package cast

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/seal"
)

// A Cast is a plan's arms. Close it.
type Cast struct {
	// Pieces are those whose seals have been checked, by arm.
	Pieces map[string]seal.Piece
	// Run is the folder that keeps what arms change in their workdirs. Empty keeps nothing.
	Run string
	// Carrier, if set, takes the cells to workers. Sitting is alike for the drivers
	// that may take up each other's orders.
	Carrier cell.Carrier
	Sitting string
	// Stranded is set once the carrier has failed with orders out.
	Stranded atomic.Bool

	plan    *plan.Plan
	ledger  *ledger.Ledger
	say     func(string)
	pool    *provider.Pool
	players []cell.Player
	opening sync.Map // on a worker: by arm, what opens it once

	mu      sync.Mutex
	scratch string // holds the workdirs, once one is needed
	forget  func() // that it is to be removed if the run is killed
}

// New contacts nothing. say hears of the slow steps.
func New(p *plan.Plan, l *ledger.Ledger, say func(string)) *Cast {
	keys := p.Keys()
	c := &Cast{
		Pieces: map[string]seal.Piece{}, plan: p, ledger: l, say: say, players: make([]cell.Player, len(p.Arms)),
		pool: &provider.Pool{Keys: keys, Concurrency: p.Spec.Concurrency, Say: say},
	}
	for _, a := range p.Arms {
		if a.Needs().Model != nil {
			c.pool.Expect(a.Needs().Model)
		}
		if piece := a.Piece; piece != nil && piece.Model != nil {
			c.pool.Expect(piece.Model)
		}
	}
	if p.Judge != nil && p.Judge.Model != nil {
		c.pool.Expect(p.Judge.Model)
	}
	return c
}

// Close stops the servers that were launched, and removes the workdirs.
func (c *Cast) Close() {
	if c.pool.Close(); c.scratch != "" {
		disk.Remove(c.scratch)
		c.forget()
		c.scratch = ""
	}
}

// Play plays one cell of the arm with that index. A lost cell comes with its
// [chat.Loss], and one that broke its world with that error. After any other
// there is no play to keep, and it has no status.
func (c *Cast) Play(ctx context.Context, index int, t plan.Task) (play cell.Play, err error) {
	a, player := c.plan.Arms[index], c.players[index]
	if job := t.Scene.Job(a.Name, t.Case, t.Seed); c.elsewhere(a) {
		play, err = remote{c, a, t}.Play(ctx, job)
	} else if visit, refused := t.Scene.Enter(ctx, job, c.Env()); refused != nil {
		play, err = cell.Play{Key: job.Key}, refused
	} else if a.Traits().Instant {
		play, err = visit.Leave(player.Play(ctx, visit.Job()))
	} else {
		play, err = visit.Leave(c.timed(ctx, player, visit.Job()))
	}
	if loss, lost := errors.AsType[*chat.Loss](err); lost {
		play.Status, play.Reason = cell.Lost, loss.Cause
	} else if err != nil && play.Status != cell.Failed {
		play.Status = ""
	}
	return play, err
}

func (c *Cast) timed(ctx context.Context, player cell.Player, job cell.Job) (cell.Play, error) {
	timed, cancel := limit.WithTimeout(ctx, c.plan.Spec.Timeout)
	defer cancel()
	play, err := player.Play(timed, job)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		play.Status, play.Reason, play.Seconds, err = cell.Failed, "timed out after "+c.plan.Spec.Timeout.String(), timed.Used().Seconds(), nil
	}
	return play, err
}

// Env is what the cast lends to its scenes.
func (c *Cast) Env() scene.Env {
	return scene.Env{Scratch: c.makeScratch, RunDir: c.Run, Keys: c.pool.Keys, Patience: c.plan.Spec.Timeout}
}

func (c *Cast) makeScratch() (_ string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scratch == "" {
		if c.scratch, err = os.MkdirTemp("", "masterwork-"); err != nil {
			return "", disk.Unwritable(os.TempDir(), err)
		}
		c.forget = proc.RemoveAtExit(disk.Abs(c.scratch))
	}
	return c.scratch, nil
}

// Score measures a play, and removes its workdir.
func (c *Cast) Score(ctx context.Context, s *scene.Scene, play cell.Play) ([]cell.Score, error) {
	if play.Dir != "" {
		defer workdir.Discard(play.Dir)
	}
	return s.Score(ctx, play, c.Env())
}

// Start is the ledger's entry for these arms on a grid.
func (c *Cast) Start(kind, run string, grid plan.Grid) ledger.Start {
	s := ledger.Start{
		Kind: kind, Run: run, Incumbent: c.plan.Arms[0].Hash, Candidates: c.plan.CandidateHashes(),
		Pieces: map[string]string{}, Inputs: grid.Inputs(),
	}
	for _, piece := range c.Pieces {
		s.Pieces[piece.Recipe()] = seal.Hash(piece.Text)
	}
	return s
}

// Package cast brings a plan's arms to life: it holds the ceremonies that are
// due, launches the servers, and plays one cell at a time.
package cast

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/plan"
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
	for _, s := range p.Scenes {
		s.Strike = keys.FromError
	}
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
	switch job := t.Scene.Job(a.Name, t.Case, t.Seed); {
	case c.elsewhere(a):
		play, err = remote{c, a, t}.Play(ctx, job)
	case t.Scene.Workdir.Path != "":
		play, err = c.inWorkdir(ctx, t.Scene, player, job)
	case a.Traits().Instant:
		play, err = player.Play(ctx, job)
	default:
		play, err = c.timed(ctx, player, job)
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

// patiently gives a setup or the checks as long as a cell has, and at least a minute.
func (c *Cast) patiently(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(c.plan.Spec.Timeout, time.Minute))
}

// Score measures a play, and removes its workdir.
func (c *Cast) Score(ctx context.Context, s *scene.Scene, play cell.Play) ([]cell.Score, error) {
	if play.Scores != nil {
		return play.Scores, nil
	}
	if play.Dir == "" && play.Status == cell.Done && s.GradesWork() {
		if err := c.rebuild(ctx, s, &play); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			play.Reason = err.Error() // for the checks that then lack it
		}
	}
	if play.Dir != "" {
		defer workdir.Discard(play.Dir)
	}
	if s.Instant() {
		return s.Score(ctx, play)
	}
	ctx, cancel := c.patiently(ctx)
	defer cancel()
	return s.Score(ctx, play)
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

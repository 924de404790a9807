// Package play plays cells, has them scored and labelled, and keeps each in the journal.
//
// A [Host] opens the arms. A [Grid] plays the cells that a board lacks. The
// timeout, the scene's setting, the budget and play on another machine are each
// a wrapper of [cell.Player], in players.go and remote.go.
package play

import (
	"cmp"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/conversation"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
)

// A Host is what this machine lends to one plan: its keys, the servers that
// it launches, and a folder for workdirs. Close it.
type Host struct {
	plan   *plan.Plan
	scenes map[string]*scene.Scene
	// runDir keeps what arms change in their workdirs. If it is empty, the changes stay with the play.
	runDir  string
	pool    *provider.Pool
	say     func(string)
	workers *workers // nil when the cells are played here
	scratch workdir.Scratch
	servers *mcp.Pool
	users   users
	// warned has the topics of the warnings about redraws that have been given.
	warned map[string]bool
	// players are the arms' own, once [Host.Open] has been called.
	players []cell.Player
}

// NewHost contacts nothing. say hears of the slow steps. With a carrier, the
// cells go to workers on other machines.
func NewHost(p *plan.Plan, runDir string, carrier cell.Carrier, say func(string)) *Host {
	h := &Host{
		plan:   p,
		scenes: map[string]*scene.Scene{},
		runDir: runDir,
		pool:   &provider.Pool{Keys: p.Keys(), Concurrency: p.Spec.Concurrency, Say: say},
		say:    say,
		warned: map[string]bool{},
	}
	h.servers = mcp.NewPool(h.pool.Keys)
	if carrier != nil {
		h.workers = &workers{carrier: carrier}
	}
	for _, s := range p.Scenes {
		h.scenes[s.Name] = s
		if m := s.Needs().User; m != nil {
			h.pool.Expect(m)
		}
	}
	for _, a := range p.Arms {
		if m := a.Needs().Model; m != nil {
			h.pool.Expect(m)
		}
		if service := a.Needs().Service; service != nil {
			service.Expect(h.pool)
		}
		if a.Piece != nil && a.Piece.Model != nil {
			h.pool.Expect(a.Piece.Model)
		}
	}
	if m := h.judgeModel(); m != nil {
		h.pool.Expect(m)
	}
	return h
}

// NewServingHost is a host for clients that wait on each reply. Its requests are not capped by the spec's
// concurrency, and a server's 400 or 429 is left to the client.
func NewServingHost(p *plan.Plan, say func(string)) *Host {
	pool := &provider.Pool{Keys: p.Keys(), Say: say, PassOn: true}
	return &Host{plan: p, pool: pool, servers: mcp.NewPool(pool.Keys), say: say}
}

// Close stops the servers that were launched, and removes the workdirs.
func (h *Host) Close() {
	h.pool.Close()
	h.servers.Close()
	h.scratch.Remove()
}

// remote reports whether an arm's cells go to workers. Recorded results are always read here.
func (h *Host) remote(a *arm.Arm) bool { return h.workers != nil && !a.Traits().Recorded }

// Ready says what this machine lacks for its part of the run: a key, or a program.
func (h *Host) Ready() error {
	here := slices.DeleteFunc(slices.Clone(h.plan.Arms), h.remote)
	if err := h.armsReady(here); err != nil {
		return err
	}
	for _, piece := range admit.Due(h.plan) {
		if err := piece.Model.Ready(); err != nil {
			return err
		}
	}
	if len(here) > 0 {
		if err := cmp.Or(h.plan.ScenesReady(), usersReady(h.plan)); err != nil {
			return err
		}
	}
	if m := h.judgeModel(); m != nil {
		return m.Ready()
	}
	return nil
}

func (h *Host) armsReady(arms []*arm.Arm) error {
	var workdirs []string
	for _, s := range h.plan.Scenes {
		workdirs = append(workdirs, s.Needs().Workdir)
	}
	for _, a := range arms {
		if err := a.Ready(workdirs); err != nil {
			return err
		}
	}
	return nil
}

// Reachable finds an endpoint at which nothing listens, without making a call.
func (h *Host) Reachable(ctx context.Context) error {
	tried := map[string]bool{}
	for _, a := range h.plan.Arms {
		if service := a.Needs().Service; service != nil && !h.remote(a) {
			if err := service.Knock(ctx); err != nil {
				return err
			}
		}
		m := a.Needs().Model
		if m == nil || h.remote(a) || tried[m.Endpoint] {
			continue
		}
		tried[m.Endpoint] = true
		if err := m.Knock(ctx); err != nil {
			return err
		}
	}
	for _, s := range h.plan.Scenes {
		if m := s.Needs().User; m != nil && h.workers == nil {
			if err := m.Knock(ctx); err != nil {
				return conversation.Named(err)
			}
		}
	}
	if m := h.judgeModel(); m != nil {
		return m.Knock(ctx)
	}
	return nil
}

// Open returns each arm's own player, or nil for one whose cells go to workers.
// A candidate that waits for its turn on the board is left for a later call, so that its server is not launched yet.
// The arms are the terms', which have their pieces' texts. started says that the run has a done cell.
func (h *Host) Open(ctx context.Context, arms []*arm.Arm, b *board.Board, started bool) ([]cell.Player, error) {
	if h.players == nil {
		here := slices.DeleteFunc(slices.Clone(arms), h.remote)
		if err := plan.TryServers(ctx, h.plan, here, h.SceneEnv()); err != nil {
			return nil, err
		}
		h.players = make([]cell.Player, len(arms))
	}
	// A benchmark runs last, since its results count as shown even if another arm then fails to open.
	for _, benchmarks := range []bool{false, true} {
		for n, a := range arms {
			waits := b != nil && !board.HasBegun(b, n)
			if h.players[n] != nil || waits || h.remote(a) || a.Traits().MakesOwnCalls != benchmarks {
				continue
			}
			player, err := h.open(ctx, a, started)
			if err != nil {
				return h.players, err
			}
			h.players[n] = player
		}
	}
	return h.players, nil
}

func (h *Host) open(ctx context.Context, a *arm.Arm, started bool) (cell.Player, error) {
	if err := h.users.open(ctx, h.pool, h.plan); err != nil {
		return nil, err
	}
	return a.Open(ctx, arm.Env{
		Pool:     h.pool,
		Tools:    h.plan.UsesTools(),
		RunDir:   h.runDir,
		MakeRuns: h.plan.MakeRuns,
		Started:  started,
		Say:      h.say,
	})
}

// OpenModel opens an arm's model for a caller that holds the conversations itself.
func (h *Host) OpenModel(ctx context.Context, a *arm.Arm, kind arm.Conversational) (chat.Model, error) {
	if err := a.Ready(nil); err != nil {
		return nil, err
	}
	if err := a.Needs().Model.Knock(ctx); err != nil {
		return nil, err
	}
	return kind.OpenModel(ctx, h.pool)
}

// SceneEnv is what the host lends to a scene, to enter it or to score a play of it.
func (h *Host) SceneEnv() scene.Env {
	return scene.Env{
		Scratch:  h.scratch.Folder,
		RunDir:   h.runDir,
		Keys:     h.pool.Keys,
		Patience: h.plan.Spec.Timeout,
		Servers:  h.servers,
	}
}

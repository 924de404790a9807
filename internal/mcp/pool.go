package mcp

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/masterwork/masterwork/internal/provider"
)

// A Pool connects cells to servers, and keeps what they share. It is safe for concurrent use. Close it.
type Pool struct {
	keys        provider.Keys
	connections *http.Transport

	mu sync.Mutex
	// shared has the session of each server that is started once for all cells.
	shared map[*Server]*session
}

// NewPool contacts nothing. The keys are struck from all that servers say.
func NewPool(keys provider.Keys) *Pool {
	connections := http.DefaultTransport.(*http.Transport).Clone()
	return &Pool{keys: keys, connections: connections, shared: map[*Server]*session{}}
}

// Connect gives one cell a server, with its tools as it lists them now. workdir is the cell's, or empty.
// The error is a [Failure], a [proc.Edited] or the context's own.
func (p *Pool) Connect(ctx context.Context, server *Server, workdir string) (*Client, error) {
	if server.Program != nil {
		if err := server.Program.Unchanged(); err != nil {
			return nil, err
		}
	}
	open := p.open
	if server.Shared {
		open = p.openShared
	}
	s, err := open(ctx, server, workdir)
	if err != nil {
		return nil, err
	}
	c := &Client{session: s}
	if err := c.listTools(ctx, workdir); err != nil {
		c.Close()
		if server.Shared && !errors.Is(err, context.Canceled) {
			p.drop(s)
		}
		return nil, err
	}
	return c, nil
}

func (p *Pool) open(ctx context.Context, server *Server, workdir string) (*session, error) {
	if server.URL != "" {
		return openSession(ctx, server, &remote{server: server, connections: p.connections}, p.keys)
	}
	started, err := startProcess(server, workdir)
	if err != nil {
		const way = "lower the spec's concurrency"
		return nil, &Failure{Server: server, What: "could not start", Detail: err.Error(), Way: way, TurnedAway: true}
	}
	return openSession(ctx, server, started, p.keys)
}

// openShared starts the server anew if it has died. It runs in its own folder, as it outlasts any workdir.
func (p *Pool) openShared(ctx context.Context, server *Server, _ string) (*session, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.shared[server]; s != nil {
		if !s.link.(*process).hasEnded() {
			return s, nil
		}
		s.end()
		delete(p.shared, server)
	}
	s, err := p.open(ctx, server, "")
	if err == nil {
		p.shared[server] = s
	}
	return s, err
}

// drop stops a shared server that no longer answers, so that the next cell starts it anew.
func (p *Pool) drop(s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared[s.server] == s {
		s.end()
		delete(p.shared, s.server)
	}
}

// Close stops the shared servers. The pool may be used again.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.shared {
		s.end()
	}
	clear(p.shared)
	p.connections.CloseIdleConnections()
}

// Package provider reaches models: servers that speak one of the dialects,
// those that masterwork launches, and the simulated stand-in.
package provider

import (
	"context"
	"fmt"
	"sync"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Model is a spec's model, known well enough to be told from any other.
type Model struct {
	specs.Model
	// Hash covers what shapes its replies: not the key, the price or the port.
	Hash string

	server *proc.Program
	// started is the hash that the server would have without its listed files.
	started string
}

// Load identifies a model. It reads the files of a launch, and contacts nothing.
func Load(spec specs.Model) (*Model, error) {
	m := &Model{Model: spec}
	parts := []string{spec.Endpoint, spec.Name, m.ParamsJSON()}
	if spec.API != "" {
		parts = append(parts, "api "+spec.API)
	}
	if spec.Care != nil {
		parts = append(parts, fmt.Sprint("simulated ", *spec.Care))
	}
	if spec.Launch != nil {
		if err := m.loadServer(); err != nil {
			return nil, fault.Within(spec.Place, err)
		}
		parts = append(parts, m.server.Hash)
	}
	if len(spec.FinishReasons) > 0 {
		parts = append(parts, "finish_reasons "+seal.Hash(spec.FinishReasons...))
	}
	if spec.Version != "" {
		parts = append(parts, "version "+spec.Version)
	}
	if spec.Stream {
		parts = append(parts, "stream")
	}
	if len(spec.Headers)+len(spec.HeadersEnv) > 0 {
		parts = append(parts, "headers "+m.headersHash())
	}
	m.Hash = seal.Hash(parts...)
	return m, nil
}

// IsOneModel is false for a proxy that leaves the choice of model to its command.
func (m *Model) IsOneModel() bool { return m.Name != "" || m.Launch != nil || m.Simulated() }

// Simulated reports whether this is the stand-in.
func (m *Model) Simulated() bool { return m.Care != nil }

// Ready says what this machine lacks to use the model, without contacting it.
func (m *Model) Ready() error {
	if err := m.secretsReady(); err != nil {
		return err
	}
	if m.server != nil {
		if err := m.server.Env.Runnable(m.Dir, m.Launch); err != nil {
			return fault.Within(m.Place+".launch", err)
		}
	}
	return nil
}

// A Pool opens models, and paces their requests.
// Models share a launched server if they have the same folder, launch, files and env.
type Pool struct {
	Keys        Keys
	Concurrency int          // 0 for no limit
	Say         func(string) // hears of launches, and of what a server is found to need
	// PassOn leaves a server's 400 or 429 to a client that is waiting, as a [PassedOn] error.
	PassOn bool

	mu      sync.Mutex
	servers map[string]*server
	pacers  sync.Map
}

// Open returns the model ready to reply. A failure is a fatal [chat.Loss].
func (p *Pool) Open(ctx context.Context, m *Model) (chat.Model, error) {
	if m.Simulated() {
		return simulated{m}, nil
	}
	r, err := p.reach(ctx, m)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// reach launches the model's server, if it has one that is not yet up.
func (p *Pool) reach(ctx context.Context, m *Model) (remote, error) {
	if m.server == nil {
		return newRemote(m, m.Endpoint, p, nil), nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	s, ok := p.servers[m.server.Instance()]
	if !ok {
		p.Say("launching " + m.Launch[0])
		var err error
		s, err = launch(ctx, m, p.Keys)
		if err != nil {
			return remote{}, err
		}
		if p.servers == nil {
			p.servers = map[string]*server{}
		}
		p.servers[m.server.Instance()] = s
	}
	return newRemote(m, s.fill(m.Endpoint), p, s), nil
}

// Close stops every server that the pool launched.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.servers {
		s.stop()
	}
	p.servers = nil
}

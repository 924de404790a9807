package proxy

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
)

// A Session is the proxy of one cell. End it.
type Session struct {
	*Proxy
	job cell.Job
	// address is the host and port. token is in both the base address and the dummy key.
	address, token string
	server         *http.Server

	// agent is the context of the program, and stop ends it with the reason.
	agent context.Context
	stop  context.CancelCauseFunc
	// upstream is the context of the calls. Those under way outlast the program, so that they are counted.
	upstream context.Context
	release  func()
	room     chan struct{}
	handlers handlers

	// harnessed is the model behind the arm's harness. translating also puts back what another dialect drops.
	harnessed, translating chat.Model

	// offeredTools is set once a request has had tools. Without any, the agent's tools are only words in its prompt.
	offeredTools atomic.Bool

	task       taskThread
	transcript *transcript
	tally      *tally
	failures   *failures
	seeds      *seeds
	clock      *clock
	skillWatch *skillWatch // nil without skills
}

// Serve answers on a listener until the session is ended. address is where the program reaches that.
// A sandbox has only one port, so share, unless it is nil, may put other routes before the proxy's.
func (p *Proxy) Serve(
	ctx context.Context, job cell.Job, listener net.Listener, address string, share func(http.Handler) http.Handler,
) *Session {
	s := &Session{
		Proxy: p, job: job, address: address, token: rand.Text(),
		room:       make(chan struct{}, limit.Calls),
		harnessed:  p.harness.ForCell(behindHarness{}),
		transcript: newTranscript(job.Input, p.keys),
		tally:      &tally{rates: provider.RatesOf(&p.model.Model)},
		failures:   &failures{redraws: chat.RedrawLog{Keep: job.KeepRedraw}},
		seeds:      &seeds{ofCell: job.SamplingSeed},
		clock:      &clock{cell: ctx},
		skillWatch: newSkillWatch(p.skills, job),
	}
	s.translating = harness.WithThinking(s.harnessed)
	s.agent, s.stop = context.WithCancelCause(ctx)
	s.upstream, s.release = withGrace(ctx)
	s.server = &http.Server{
		Handler:           http.HandlerFunc(s.handle),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	if share != nil {
		s.server.Handler = share(s.server.Handler)
	}
	go func() { _ = s.server.Serve(listener) }() // it ends when the server is closed
	return s
}

// Context is the one to run the program in. It ends early when the proxy finds that the cell cannot go on.
func (s *Session) Context() context.Context { return s.agent }

// A stopped is why the proxy ended a program.
type stopped struct{ error }

// errOver is that of a call which came when its cell had ended.
var errOver = errors.New("the cell has ended")

// halt ends the program. The first reason holds.
func (s *Session) halt(why error) { s.stop(stopped{why}) }

// close waits for the calls that are under way, and gives the reason for which the proxy ended the program, or nil.
func (s *Session) close() (why error) {
	s.handlers.refuseMore()
	s.server.Close()
	s.handlers.Wait()
	s.release()
	s.stop(nil)
	if cause, ok := errors.AsType[stopped](context.Cause(s.agent)); ok {
		return cause.error
	}
	return nil
}

// isOver reports whether the program has ended, or is being ended.
func (s *Session) isOver() bool { return s.agent.Err() != nil || s.handlers.refusing() }

// handlers counts the requests that are being answered.
type handlers struct {
	sync.WaitGroup
	mu      sync.Mutex
	refuses bool
}

// enter is false once the session is closing. Otherwise call Done.
func (h *handlers) enter() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.refuses {
		h.Add(1)
	}
	return !h.refuses
}

func (h *handlers) refuseMore() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.refuses = true
}

func (h *handlers) refusing() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.refuses
}

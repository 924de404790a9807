// Package serve offers one arm, as it was measured, in every dialect, and its memory and compress by themselves.
package serve

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/masterwork/masterwork/internal/app/guard"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// Options shape how an arm is served, and never what it does.
type Options struct {
	Listen   string
	TokenEnv string // the variable that holds the clients' token
	State    string // the folder for what lasts; by default one in the workshop
	Accepted bool   // refuse an arm that the ledger does not show accepted
	Note     func(string)
	// Ready hears the base address, and the record that accepted the arm if that was required.
	Ready func(address string, a *arm.Arm, accepted *results.Record)
}

// clientPatience is how long a client may take to send its request, or to take each part of its answer.
const clientPatience = time.Minute

// A server answers for one arm.
type server struct {
	arm     *arm.Arm
	guard   guard.Guard
	asker   asker
	keys    provider.Keys
	state   *state
	notes   *notes
	timeout time.Duration
	began   time.Time
	served  []string // what answered when the arm was accepted

	// model answers a conversation. Within it are parts, which is the harness, and within that bare.
	model, bare chat.Model
	parts       *harness.Lasting

	// room is for the bodies of the requests in flight, in bytes.
	room     *semaphore.Weighted
	inFlight atomic.Int64
}

// DryRun makes the checks of [Serve] that need no model and no port.
// It returns the arm, and the record that accepted it if that was required.
func DryRun(spec, name string, opt Options) (*arm.Arm, *results.Record, error) {
	p, _, err := loadArm(spec, name)
	if err != nil {
		return nil, nil, err
	}
	a, accepted, err := admitArm(p, spec, opt.Accepted)
	if err != nil {
		return nil, nil, err
	}
	noteCaveats(a, accepted, &notes{tell: opt.Note})
	if _, err := guard.New(opt.Listen, opt.TokenEnv); err != nil {
		return nil, nil, err
	}
	return a, accepted, a.Ready([]string{""})
}

func noteCaveats(a *arm.Arm, accepted *results.Record, told *notes) {
	sayExpired(a, told)
	if accepted != nil && a.Unversioned() {
		told.tell(store.MayHaveChanged(a.Name, accepted))
	}
}

// loadArm refuses an arm that cannot be served.
func loadArm(spec, name string) (*plan.Plan, arm.Conversational, error) {
	p, err := plan.LoadArm(spec, name)
	if err != nil {
		return nil, nil, err
	}
	kind, ok := p.Arms[0].Kind.(arm.Conversational)
	if !ok {
		return nil, nil, fault.At(p.Arms[0].Spec.Place, "is not a model, so it cannot be served").
			Hint("name an arm that has a model")
	}
	if servers := p.Arms[0].Servers; servers != nil {
		return nil, nil, fault.At(servers[0].Place, "cannot be served, since serve leaves every tool to its client").
			Hint("serve an arm without mcp, and give the server to the client")
	}
	return p, kind, nil
}

// Serve answers until ctx ends, and then lets the requests in flight finish.
func Serve(ctx context.Context, spec, name string, opt Options) error {
	p, kind, err := loadArm(spec, name)
	if err != nil {
		return err
	}
	a, accepted, err := admitArm(p, spec, opt.Accepted)
	if err != nil {
		return err
	}
	told := &notes{tell: opt.Note}
	noteCaveats(a, accepted, told)
	s := &server{
		arm:     a,
		asker:   asker{arm: a, kind: kind, notes: told},
		keys:    p.Keys(),
		notes:   told,
		timeout: p.Spec.Timeout,
		began:   time.Now(),
		room:    semaphore.NewWeighted(limit.Requests),
	}
	if accepted != nil {
		s.served = servedAs(accepted, a.Hash)
	}
	listener, g, err := guard.Listen(opt.Listen, opt.TokenEnv)
	if err != nil {
		return err
	}
	s.guard = g
	kind.Harness().Checkers.WithholdToken(opt.TokenEnv)
	defer listener.Close()
	s.state, err = openState(cmp.Or(opt.State, filepath.Join(p.Workshop, workshop.Served, a.Hash[:12])), kind.Harness())
	if err != nil {
		return err
	}
	defer s.state.close()
	if s.state.dir != "" {
		opt.Note("state is kept in " + text.Path(s.state.dir))
	}
	host := play.NewServingHost(p, told.say)
	defer host.Close()
	if err := s.openModel(ctx, host); err != nil {
		return err
	}
	address := "http://" + listener.Addr().String()
	if s.mcpTools() != nil {
		opt.Note("MCP clients get " + s.offered() + " at " + address + "/mcp")
	}
	opt.Ready(address+"/v1", a, accepted)
	return errors.Join(s.run(ctx, listener), s.parts.Close())
}

// openModel wraps the arm's model in a harness whose state lasts from one request to the next.
func (s *server) openModel(ctx context.Context, host *play.Host) (err error) {
	s.bare, err = host.OpenModel(ctx, s.arm, s.asker.kind)
	if loss, ok := errors.AsType[*chat.Loss](err); ok {
		return fault.New("%s", loss.Cause).Hint("%s", cmp.Or(loss.Way, "fix that, and serve again"))
	}
	if err != nil {
		return err
	}
	s.parts, err = s.asker.kind.Harness().Lasting(s.bare, s.state.memory())
	s.model = s.parts
	return err
}

func (s *server) run(ctx context.Context, listener net.Listener) error {
	h := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- h.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return s.stop(context.WithoutCancel(ctx), h)
	}
}

// stop waits for the requests in flight as long as any of them may take. It is an error to cut one.
func (s *server) stop(ctx context.Context, h *http.Server) error {
	if n := int(s.inFlight.Load()); n > 0 {
		s.notes.say("waiting for " + text.Count(n, "request") + " in flight; another signal stops at once")
	}
	patient, cancel := context.WithTimeout(ctx, s.timeout+clientPatience)
	defer cancel()
	if h.Shutdown(patient) == nil {
		return nil
	}
	cut := fault.New("stopped with %s unanswered", text.Count(int(s.inFlight.Load()), "request")).
		Hint("send them again; to have fewer waiting, raise the model's requests_per_minute")
	return errors.Join(cut, h.Close())
}

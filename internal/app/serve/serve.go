// Package serve offers one arm, as it was measured, through the chat completions API.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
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

// A server answers for one arm.
type server struct {
	*arm.Arm
	Harness *harness.Harness
	Ask     func(string) chat.Message
	guard
	model   chat.Model
	state   *state
	timeout time.Duration
	began   time.Time
	served  []string // what answered when the arm was accepted

	mu   sync.Mutex
	note func(string)
	said map[string]bool
}

// Serve answers until ctx ends, and then lets the requests in flight finish.
func Serve(ctx context.Context, spec, name string, opt Options) error {
	p, err := plan.LoadArm(spec, name)
	if err != nil {
		return err
	}
	s := &server{Arm: p.Arms[0], timeout: p.Spec.Timeout, began: time.Now(), note: opt.Note, said: map[string]bool{}}
	kind, ok := s.Kind.(arm.Conversational)
	if !ok {
		return fault.At(s.Spec.Place, "is no model, so it cannot be served").Hint("name an arm that has a model")
	}
	s.Harness, s.Ask = kind.Harness(), kind.Ask
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return err
	}
	c := cast.New(p, l, opt.Note)
	defer c.Close()
	if due := c.Due(); len(due) > 0 {
		return &verdict.Hold{Verdict: verdict.HeldAtSeal, Reason: text.Path(due[0].Path) + " does not exist", Next: "restore it, or make it: " + text.Command("ceremony", spec)}
	} else if err := c.CheckSeals(); err != nil {
		return err
	}
	var accepted *results.Record
	if opt.Accepted {
		if accepted, err = acceptance(l, s.Arm, spec); err != nil {
			return err
		}
		s.served = servedAs(accepted, s.Hash)
	}
	listener, err := s.listen(opt.Listen, opt.TokenEnv)
	if err != nil {
		return err
	}
	defer listener.Close()
	if s.state, err = openState(cmp.Or(opt.State, filepath.Join(p.Workshop, workshop.Served, s.Hash[:12])), s.Harness); err != nil {
		return err
	}
	defer s.state.close()
	if s.state.dir != "" {
		opt.Note("what lasts is kept in " + text.Path(s.state.dir))
	}
	model, err := c.Model(ctx, s.Arm)
	if loss, ok := errors.AsType[*chat.Loss](err); ok {
		return fault.New("%s", loss.Cause).Hint("%s", cmp.Or(loss.Way, "mend that, and serve again"))
	} else if err != nil {
		return err
	}
	var release func() error
	if s.model, release, err = s.Harness.Lasting(model, s.state.memory()); err != nil {
		return err
	}
	opt.Ready("http://"+listener.Addr().String()+"/v1", s.Arm, accepted)
	return errors.Join(s.run(ctx, listener), release())
}

func (s *server) run(ctx context.Context, listener net.Listener) error {
	h := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- h.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), 25*time.Second)
		defer cancel()
		if h.Shutdown(patient) != nil {
			return h.Close()
		}
		return nil
	}
}

// acceptance goes by the arm's hash, so any change to what was measured loses it.
func acceptance(l *ledger.Ledger, a *arm.Arm, spec string) (*results.Record, error) {
	hold := &verdict.Hold{Verdict: verdict.HeldAtGate, Next: "restore the version that was accepted, or put this one through a gate: " + text.Command("run", spec)}
	switch end, outcome := l.Judgement(a.Hash); {
	case end == nil:
		hold.Next += "\nonly a candidate that played can be accepted; serve an incumbent, or an arm that passed unchanged, without --require"
		hold.Reason = fmt.Sprintf("the ledger shows no acceptance of the arm %s as it now is", a.Name)
	case outcome != verdict.Accepted:
		hold.Reason = fmt.Sprintf("the arm %s was %s in %s", a.Name, outcome, end.Record.Run)
	case slices.Contains(end.Record.Stamps, "simulated"):
		hold.Reason, hold.Next = fmt.Sprintf("the arm %s was accepted only in %s, which was simulated", a.Name, end.Record.Run), "put real models in the spec, and run it"
	default:
		spent, _ := l.Spent(end.Record.Hashes["lock"], "")
		return end.Record, gates.Recount(end.Record, spent)
	}
	return nil, hold
}

func servedAs(r *results.Record, hash string) []string {
	for name, served := range r.Served {
		if r.Hashes["arms."+name] == hash {
			return served
		}
	}
	return nil
}

// say passes on a note, but not one that it has just given.
func (s *server) say(note string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.said) > 1000 {
		clear(s.said)
	}
	if !s.said[note] {
		s.said[note] = true
		s.note(note)
	}
}

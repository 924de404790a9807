// Package worker plays the cells that a driver orders, from its own checkout of the workshop.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// linger is how long a spec's launched servers wait for another order.
const linger = 2 * time.Minute

// A Worker fills orders from many goroutines. Close it.
type Worker struct {
	Workshop string

	name     string
	build    string // taken at the start, since the binary may later be replaced
	say      func(string)
	stopping <-chan struct{}
	mu       sync.Mutex
	readings map[string]*reading
}

// A reading is a spec as it was read for one driver, so a later one finds any change to the checkout.
type reading struct {
	load  func() (*play.Filler, error)
	users int
	idle  *time.Timer
}

// New makes a worker for the workshop that holds dir. ctx ends when it is told to stop.
func New(ctx context.Context, dir string, say func(string)) (*Worker, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fault.At(dir, "no such folder").Hint("give a checkout of the workshop")
	}
	host, _ := os.Hostname() // it only helps a person find the worker
	return &Worker{
		Workshop: workshop.Find(disk.Abs(dir)),
		name:     fmt.Sprintf("%d@%s", os.Getpid(), host),
		build:    play.Build(),
		say:      say,
		stopping: ctx.Done(),
		readings: map[string]*reading{},
	}, nil
}

// Fill gives an error only if ctx ends, and the cell is then for another worker.
func (w *Worker) Fill(ctx context.Context, order []byte) ([]byte, error) {
	d, err := w.fill(ctx, order)
	if err != nil {
		return nil, err
	}
	if w.endedByStop(d) {
		return nil, errors.New("the worker was stopped together with the cell's programs")
	}
	for i, s := range d.Scores {
		if s.Value == nil && s.Why != "" {
			d.Scores[i].Why += " (on the worker " + w.name + ")"
		}
	}
	if d.Loss != nil && d.Loss.Fatal {
		d.Loss.Cause = "the worker " + w.name + " cannot play: " + d.Loss.Cause
		w.say(d.Loss.Cause)
	}
	return json.Marshal(d)
}

// endedByStop finds a cell that was ended by the signal that stops the worker, which is not the arm's to pay for.
func (w *Worker) endedByStop(d play.Delivery) bool {
	signalled := func(why string) bool {
		return strings.Contains(why, "signal: ") || strings.Contains(why, "exit status 143")
	}
	checkSignalled := slices.ContainsFunc(d.Scores, func(s cell.Score) bool { return signalled(s.Why) })
	if d.Loss == nil && !signalled(d.Play.Reason) && !checkSignalled {
		return false
	}
	select {
	case <-w.stopping:
		return true
	case <-time.After(300 * time.Millisecond): // its children may get theirs first
		return false
	}
}

func (w *Worker) fill(ctx context.Context, order []byte) (play.Delivery, error) {
	var o play.Order
	if json.Unmarshal(order, &o) != nil || o.Build != w.build || !filepath.IsLocal(o.Spec) {
		cause := "it is masterwork " + w.build + ", and cannot take the order of " + o.Build
		return play.Refusal(o.Key, cause, play.SameBuild), nil
	}
	s, leave := w.join(o)
	defer leave()
	c, err := s.load()
	if err != nil {
		cause := fault.FirstLine(err)
		return play.Refusal(o.Key, "in the workshop "+w.Workshop+", "+text.Head(cause, 400),
			play.SameCheckout+". Outside git, a folder named ledger marks the workshop's top"), nil
	}
	return c.Fill(ctx, o)
}

func (w *Worker) join(o play.Order) (s *reading, leave func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	id := fmt.Sprint(o.Spec, " ", o.Driver)
	s = w.readings[id]
	if s == nil {
		w.closeIdle(o.Spec + " ") // their servers may hold the memory that this one's need
		w.say("playing cells of " + o.Spec)
		s = &reading{
			load: sync.OnceValues(func() (*play.Filler, error) { return w.read(o) }),
			idle: time.AfterFunc(linger, func() { w.close(id) }),
		}
		w.readings[id] = s
	}
	s.users++
	return s, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		s.users--
		s.idle.Reset(linger)
	}
}

func (w *Worker) read(o play.Order) (*play.Filler, error) {
	p, err := plan.LoadToFreeze(filepath.Join(w.Workshop, filepath.FromSlash(o.Spec)), "")
	if err == nil {
		// The reading outlasts the order that happened to be first.
		err = plan.ListTools(context.Background(), p)
	}
	if err != nil {
		return nil, err
	}
	// The timeout is in no hash, so the driver's is the one that counts.
	p.Spec.Timeout = o.Timeout
	return play.NewFiller(p, w.say), nil
}

// Close stops the servers that were launched.
func (w *Worker) Close() { w.close("") }

func (w *Worker) close(prefix string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closeIdle(prefix)
}

func (w *Worker) closeIdle(prefix string) {
	for id, s := range w.readings {
		if s.users > 0 || !strings.HasPrefix(id, prefix) {
			continue
		}
		if c, err := s.load(); err == nil {
			c.Close()
		}
		s.idle.Stop()
		delete(w.readings, id)
	}
}

// Package worker plays the cells that a driver orders, from its own checkout of the workshop.
package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// linger is how long a spec's launched servers wait for another order.
const linger = 2 * time.Minute

// A Worker fills orders from many goroutines. Close it.
type Worker struct {
	Workshop string

	name     string
	say      func(string)
	mu       sync.Mutex
	sittings map[string]*sitting
}

// A sitting is a spec as it was read for one driver, so a later one finds any change to the checkout.
type sitting struct {
	load  func() (*cast.Cast, error)
	users int
	idle  *time.Timer
}

// New makes a worker for the workshop that holds dir.
func New(dir string, say func(string)) (*Worker, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fault.At(dir, "no such folder").Hint("give a checkout of the workshop")
	}
	host, _ := os.Hostname() // it only helps a person find the worker
	return &Worker{Workshop: workshop.Find(disk.Abs(dir)), name: fmt.Sprintf("%d@%s", os.Getpid(), host), say: say, sittings: map[string]*sitting{}}, nil
}

// Fill gives an error only if ctx ends, and the cell is then for another worker.
func (w *Worker) Fill(ctx context.Context, order []byte) ([]byte, error) {
	var o cast.Order
	var d cast.Delivery
	if json.Unmarshal(order, &o) != nil || o.Format != cast.OrderFormat || !filepath.IsLocal(o.Spec) {
		d = cast.Refusal(o.Key, "it cannot read the order", cast.SameCheckout)
	} else {
		var err error
		if d, err = w.fill(ctx, o); err != nil {
			return nil, err
		}
	}
	if d.Loss != nil && d.Loss.Fatal {
		d.Loss.Cause = "the worker " + w.name + " cannot play: " + d.Loss.Cause
		w.say(d.Loss.Cause)
	}
	return json.Marshal(d)
}

func (w *Worker) fill(ctx context.Context, o cast.Order) (cast.Delivery, error) {
	s, leave := w.join(o)
	defer leave()
	c, err := s.load()
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return cast.Refusal(o.Key, text.Head(cause, 400), cast.SameCheckout), nil
	}
	return c.Fill(ctx, o)
}

func (w *Worker) join(o cast.Order) (s *sitting, leave func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	id := fmt.Sprint(o.Spec, " ", o.Sitting, " ", o.Timeout)
	if s = w.sittings[id]; s == nil {
		w.closeIdle(o.Spec + " ") // their servers may hold the memory that this one's need
		w.say("playing cells of " + o.Spec)
		s = &sitting{load: sync.OnceValues(func() (*cast.Cast, error) {
			p, err := plan.LoadToFreeze(filepath.Join(w.Workshop, filepath.FromSlash(o.Spec)), "")
			if err != nil {
				return nil, err
			}
			p.Spec.Timeout = o.Timeout
			return cast.New(p, nil, w.say), nil
		})}
		s.idle, w.sittings[id] = time.AfterFunc(linger, func() { w.close(id) }), s
	}
	s.users++
	return s, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		s.users--
		s.idle.Reset(linger)
	}
}

// Close stops the servers that were launched.
func (w *Worker) Close() { w.close("") }

func (w *Worker) close(prefix string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closeIdle(prefix)
}

func (w *Worker) closeIdle(prefix string) {
	for id, s := range w.sittings {
		if s.users > 0 || !strings.HasPrefix(id, prefix) {
			continue
		}
		if c, err := s.load(); err == nil {
			c.Close()
		}
		s.idle.Stop()
		delete(w.sittings, id)
	}
}

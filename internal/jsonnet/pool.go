package jsonnet

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
)

// An evaluation cannot be cancelled or capped from inside, and endless recursion
// ends the whole process. So it happens in workers: copies of this program.

// slots holds the idle workers, and a nil for each that is yet to be started.
var slots = func() chan *worker {
	slots := make(chan *worker, min(max(2, runtime.GOMAXPROCS(0)), 8))
	for range cap(slots) {
		slots <- nil
	}
	return slots
}()

type worker struct {
	cmd    *proc.Cmd
	kill   context.CancelFunc
	in     *json.Encoder
	out    *json.Decoder
	stderr proc.Log
	knows  map[*bundle]int
}

func evaluate(ctx context.Context, b *bundle, input json.RawMessage) (a answer, err error) {
	var w *worker
	// The wait for a worker is no part of the time that this evaluation has.
	resume := limit.Pause(ctx)
	select {
	case w = <-slots:
		resume()
	case <-ctx.Done():
		resume()
		return a, ctx.Err()
	}
	defer func() { slots <- w }()
	if w == nil {
		w, err = startWorker()
		if err != nil {
			return a, fmt.Errorf("cannot start a process to evaluate Jsonnet: %w", err)
		}
	}
	spare := context.AfterFunc(ctx, w.kill)
	a, err = w.ask(b, input)
	if spare() && err == nil && a.Runaway == "" {
		return a, nil
	}
	err = w.bury(ctx, a)
	w = nil
	return answer{}, err
}

func startWorker() (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(context.Background())
	w := &worker{kill: kill, knows: map[*bundle]int{}}
	w.cmd, err = proc.Childless(ctx, "", []string{self})
	if err != nil {
		return nil, err
	}
	w.cmd.Env = []string{workerVariable + "=1", "GOMAXPROCS=2", "GOGC=400", "GOTRACEBACK=none"}
	w.cmd.Stderr = &w.stderr
	stdin, err := w.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := w.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w.in, w.out = json.NewEncoder(stdin), json.NewDecoder(stdout)
	if err := w.cmd.Start(); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *worker) ask(b *bundle, input json.RawMessage) (a answer, err error) {
	q := question{Program: w.knows[b], Input: input}
	if q.Program == 0 {
		q.Program = len(w.knows) + 1
		q.Bundle = b
		w.knows[b] = q.Program
	}
	if err := w.in.Encode(q); err != nil {
		return a, err
	}
	err = w.out.Decode(&a)
	return a, err
}

// bury ends a worker that cannot go on, and says why.
func (w *worker) bury(ctx context.Context, a answer) error {
	w.kill()
	status := proc.Wait(w.cmd)
	switch words := w.stderr.String(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case a.Runaway != "":
		return a.Runaway
	case strings.Contains(words, "stack overflow"):
		return limit.Runaway("recursing without end")
	case strings.Contains(words, "out of memory"), strings.Contains(words, "cannot allocate memory"):
		return limit.Runaway("running out of memory")
	default:
		return limit.Runaway(fmt.Sprintf("its process ended (%v), perhaps for lack of memory %s",
			status, text.Head(words, 200)))
	}
}

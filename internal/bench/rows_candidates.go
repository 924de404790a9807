package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

const (
	candidateCases = 200
	tenAttempts    = `
attempts: 10
rules: better: {axis: "correct", beats: "noise"}
`
	cheapest = tenAttempts + `
method: "running"
futility: "predict"
reuse: "7d"
`
	inTurn = common + `
_model: {endpoint: %q, name: "mock"}
arms: incumbent: model: _model
arms: candidate: {model: _model, user: "{{input}}"}
gate: "gate.cue"
`
)

// tenCandidates are what a week of work might bring.
var tenCandidates = append(slices.Repeat([]string{"useless"}, 7), "gain", "gain", "harmful")

// A week is one model, with the chance that its incumbent has on each case. Every request is a new draw.
type week struct {
	mu      sync.Mutex
	draws   *rand.Rand
	chances map[int]float64 // by a sum's first number
	calls   int
}

func (w *week) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a broken body has no question
	a, b, asked := sumIn(body)
	if !asked {
		http.Error(out, "no question", http.StatusBadRequest)
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls++
	p, known := w.chances[a]
	if !known {
		p = distuv.Beta{Alpha: 0.636, Beta: 0.273, Src: w.draws}.Rand()
		w.chances[a] = p
	}
	switch {
	case bytes.Contains(body, []byte("(gain ")):
		p += 0.6 * (1 - p)
	case bytes.Contains(body, []byte("(harmful ")):
		p *= 6.0 / 7
	}
	if w.draws.Float64() >= p {
		b++
	}
	answerSum(out, a, b, nil)
}

// A weekOutcome is what ten candidates took, and how many of each kind were accepted.
type weekOutcome struct {
	calls    int
	accepted map[string]int
}

// playWeek puts the ten candidates to a gate, in a shuffled order and in a workshop of their own.
// The runner is called in this process, since starting a program would take as long as a run.
func (b *bench) playWeek(ctx context.Context, rules string, seed uint64) (weekOutcome, error) {
	model := &week{draws: rand.New(rand.NewPCG(seed, 1)), chances: map[int]float64{}}
	server := httptest.NewServer(model)
	defer server.Close()
	f, err := b.newFolder()
	if err != nil {
		return weekOutcome{}, err
	}
	defer f.remove()
	written := fmt.Sprintf(inTurn, server.URL+"/v1")
	if err := b.freeze(ctx, f, load{cells: 2 * candidateCases}, written, rules); err != nil {
		return weekOutcome{}, err
	}
	spec, err := specs.Load(f.path("spec.cue"))
	if err != nil {
		return weekOutcome{}, err
	}
	outcome := weekOutcome{accepted: map[string]int{}}
	for _, n := range rand.New(rand.NewPCG(seed, 2)).Perm(len(tenCandidates)) {
		spec.Arms[1].User = fmt.Sprintf("{{input}} (%s %d)", tenCandidates[n], n)
		result, err := runner.RunSpec(ctx, spec, runner.Options{})
		if err != nil {
			return outcome, err
		}
		if result.Record.Verdict.Held() {
			return outcome, errors.New(result.Record.Reason)
		}
		if result.Record.Verdict == verdict.Accepted {
			outcome.accepted[tenCandidates[n]]++
		}
	}
	server.Close() // so that no request is still being counted
	outcome.calls = model.calls
	return outcome, nil
}

func candidatesRow(ctx context.Context, b *bench) error {
	weeks := b.size(1000)
	fmt.Printf("\ncandidates: ten in turn on %d cases, %d times\n", candidateCases, weeks)
	fixed, err := b.playWeek(ctx, tenAttempts, 0)
	if err != nil {
		return err
	}
	fmt.Printf("  under the fixed test they take %d calls\n", fixed.calls)

	outcomes := make([]weekOutcome, weeks)
	players, ctx := errgroup.WithContext(ctx)
	players.SetLimit(2 * runtime.NumCPU())
	for n := range outcomes {
		players.Go(func() (err error) {
			outcomes[n], err = b.playWeek(ctx, cheapest, uint64(n))
			return err
		})
	}
	if err := players.Wait(); err != nil {
		return err
	}
	var calls []float64
	var gains, others float64
	for _, o := range outcomes {
		calls = append(calls, float64(o.calls))
		gains += float64(o.accepted["gain"])
		others += float64(min(1, o.accepted["useless"]+o.accepted["harmful"]))
	}
	mean, spread := stat.MeanStdDev(calls, nil)
	show("running, with futility and reuse", mean, "calls", "at most 950", mean <= 950)
	fmt.Printf("  its standard error is %.1f calls\n", stat.StdErr(spread, float64(weeks)))
	share := 100 * gains / float64(2*weeks)
	show("gains that were accepted", share, "%", "96 or more", share >= 96)
	fmt.Printf("  any of the other eight was accepted in %.1f%% of the times\n", 100*others/float64(weeks))
	return nil
}

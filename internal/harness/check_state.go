package harness

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/workdir"
)

// A checkState is what lint and done_check know of one cell. An agent's calls may use it at once.
type checkState struct {
	inCell  bool
	workdir string
	// baseline is nil without a workdir, and without done_check.
	baseline *workdir.Baseline

	// sentBack counts the red endings since the scene last answered a turn of text.
	sentBack  atomic.Int64
	sawEnding atomic.Bool
	lintBroke atomic.Bool
	// spent is how many nanoseconds the model's turns have waited for checks.
	spent atomic.Int64

	mu      sync.Mutex
	offered []chat.Tool
}

type checkStateKey struct{}

// stateOf gives a new state outside a cell, as under serve.
func stateOf(ctx context.Context) *checkState {
	if state, ok := ctx.Value(checkStateKey{}).(*checkState); ok {
		return state
	}
	return &checkState{}
}

// timed adds the time until stop is called to what is spent.
func (s *checkState) timed() (stop func()) {
	began := time.Now()
	return func() { s.spent.Add(int64(time.Since(began))) }
}

// offer notes the tools of a request. A subagent may have fewer than its agent, so no one request shows them all.
func (s *checkState) offer(tools []chat.Tool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, tool := range tools {
		if !slices.ContainsFunc(s.offered, func(t chat.Tool) bool { return t.Name == tool.Name }) {
			tool.Parameters = slices.Clone(tool.Parameters) // it may lie in a large request
			s.offered = append(s.offered, tool)
		}
	}
}

package runner

import (
	"context"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
)

// Pilot plays the incumbent of the spec at path alone, on seeds of its own, and
// unless that is held, saves its scores in the file named to. With seeds 0 it
// plays as many as the spec has, and at least two. It spends no attempt and
// closes no gate, and like [Run] it resumes.
func Pilot(ctx context.Context, path, to string, seeds int, opt Options) (*Result, error) {
	p, err := plan.Load(path, opt.Out)
	if err == nil {
		err = p.AsPilot(seeds)
	}
	if err != nil {
		return nil, err
	}
	l := newLine(p, opt, ledger.Pilot)
	l.diagnostic = true
	if err := l.open(); err != nil {
		return nil, err
	}
	defer l.close()
	result, err := l.run(ctx)
	if err != nil || result.Record.Verdict.Held() {
		return result, err
	}
	return result, results.WritePilot(to, l.journal, result.Record, result.Record.Hashes["scenes"])
}

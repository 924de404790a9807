package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (b *bench) ledgerRuns() int { return b.size(1000) }

func gateRow(ctx context.Context, b *bench) error {
	t, err := b.playTemplate(ctx)
	if err != nil {
		return err
	}
	f, err := b.newFolder()
	if err != nil {
		return err
	}
	defer f.remove()
	locks, err := f.copyShipped()
	if err != nil {
		return err
	}
	fmt.Printf("\ngate: %d gates, and %d runs in the ledger\n", len(locks), b.ledgerRuns())
	if err := f.writeLedger(t, b.ledgerRuns(), locks); err != nil {
		return err
	}
	var checks samples
	for range b.repeats {
		out, u, err := f.run(ctx, nil, b.masterwork, "gate", "gates/")
		if err != nil {
			return err
		}
		if strings.Count(string(out), ", 1 of ") != len(locks) {
			return fmt.Errorf("gate did not find one attempt spent under each gate:\n%s", out)
		}
		checks = append(checks, u)
	}
	seconds := checks.show("gate gates/")
	show("the median", seconds, "s", "at most 2", seconds <= 2)
	return nil
}

func ledgerRow(ctx context.Context, b *bench) error {
	fmt.Printf("\nledger: what %d runs in it add to a gated run\n", b.ledgerRuns())
	t, err := b.playTemplate(ctx)
	if err != nil {
		return err
	}
	m, err := b.startMock(ctx, 0, 0)
	if err != nil {
		return err
	}
	defer m.stop()
	var young, old samples
	for range b.repeats {
		u, err := b.measure(ctx, b.playAfter(t, 1), load{400, 16, m})
		if err != nil {
			return err
		}
		young = append(young, u)
		u, err = b.measure(ctx, b.playAfter(t, b.ledgerRuns()), load{400, 16, m})
		if err != nil {
			return err
		}
		old = append(old, u)
	}
	short := young.show("after 1 run")
	long := old.show(fmt.Sprintf("after %d runs", b.ledgerRuns()))
	show("the difference", long-short, "s", "at most 1", long-short <= 1)
	return nil
}

const twoAttempts = `
attempts: 2
rules: still_right: {axis: "correct", holds_within: 0.2}
`

// playAfter plays a gated run in a workshop that has had so many. One of them
// was under the same gate, so the run's attempt shows that it read the ledger.
func (b *bench) playAfter(t *template, runs int) player {
	return func(ctx context.Context, f folder, l load) (usage, error) {
		spec := fmt.Sprintf(served, l.mock.url, l.concurrency) + `gate: "gate.cue"`
		if err := b.freeze(ctx, f, l, spec, twoAttempts); err != nil {
			return usage{}, err
		}
		own, err := f.readLock("gate.cue")
		if err != nil {
			return usage{}, err
		}
		if err := f.writeLedger(t, runs, []lock{own}); err != nil {
			return usage{}, err
		}
		r, u, err := b.runSpec(ctx, f)
		if err == nil && (r.Verdict != "ACCEPTED" || !slices.Contains(r.Stamps, "attempt=2/2")) {
			err = errors.New("the run was not accepted as the gate's second attempt")
		}
		return u, err
	}
}

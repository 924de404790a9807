package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// storeRow fills a workshop with plays that were really made, and then times a small run that reuses some.
func storeRow(ctx context.Context, b *bench) error {
	const runs, smallCells = 100, 160
	cells := b.size(1_000_000) / runs
	fmt.Printf("\nstore: a run of %d cells, beside %d runs of %d stored plays\n", smallCells, runs, cells)
	m, err := b.startMock(ctx, 0, 0)
	if err != nil {
		return err
	}
	defer m.stop()
	f, err := b.newFolder()
	if err != nil {
		return err
	}
	defer f.remove()
	play := func(cells int, more string) (record, usage, error) {
		spec := fmt.Sprintf(served, m.url, 16) + more
		if err := errors.Join(f.writeCases(cells/2, caseRow), f.write("spec.cue", spec)); err != nil {
			return record{}, usage{}, err
		}
		return b.runSpec(ctx, f)
	}
	for seed := range runs {
		if _, _, err := play(cells, fmt.Sprintf("seeds: [%d]", seed)); err != nil {
			return err
		}
	}
	if calls, err := m.calls(); err != nil || calls != runs*cells {
		return errors.Join(fmt.Errorf("the store was filled with %d calls", calls), err)
	}
	var small samples
	for n := range b.repeats {
		r, u, err := play(smallCells, fmt.Sprintf(`scenes: sums: axes: other: lacks: "check %d"`, n))
		if err != nil {
			return err
		}
		if !slices.Contains(r.Stamps, fmt.Sprint("reused=", smallCells)) {
			return fmt.Errorf("the small run did not reuse every cell: %v", r.Stamps)
		}
		small = append(small, u)
	}
	seconds := small.show("the whole small run")
	show("the median", seconds, "s", "under 1", seconds < 1)
	return nil
}

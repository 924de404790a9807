package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/sandbox"
)

// echoed has a program that costs next to nothing, and plays one cell at a time.
const echoed = common + `
arms: incumbent: {command: ["echo", "{{input}}"], sandbox: %v, %s}
concurrency: 1
`

func sandboxRow(ctx context.Context, b *bench) error {
	fmt.Println("\nsandbox: what it adds to a cell")
	if err := sandbox.Usable(); err != nil {
		fmt.Println("  skipped:", fault.FirstLine(err))
		return nil
	}
	for _, arm := range []struct{ name, fields string }{
		{"a command", ""},
		{"with through", "through: simulated: care: 1"},
	} {
		var plain, confined []float64
		for range b.repeats {
			without, err := b.timeCell(ctx, fmt.Sprintf(echoed, false, arm.fields))
			if err != nil {
				return err
			}
			with, err := b.timeCell(ctx, fmt.Sprintf(echoed, true, arm.fields))
			if err != nil {
				return err
			}
			plain, confined = append(plain, without), append(confined, with)
		}
		added := showMedian(arm.name, confined, "ms")
		added -= showMedian("  with no sandbox", plain, "ms")
		show("  added", added, "ms", "under 15", added < 15)
	}
	return nil
}

// timeCell returns the milliseconds that one more cell takes, which leaves out the start of the run.
func (b *bench) timeCell(ctx context.Context, spec string) (float64, error) {
	play := func(ctx context.Context, f folder, l load) (usage, error) {
		if err := errors.Join(f.writeCases(l.cells, caseRow), f.write("spec.cue", spec)); err != nil {
			return usage{}, err
		}
		r, u, err := b.runSpec(ctx, f)
		if err == nil && r.Cells.Done != l.cells {
			err = fmt.Errorf("only %d of %d cells were done", r.Cells.Done, l.cells)
		}
		return u, err
	}
	more := max(2, b.size(400))
	few, err := b.measure(ctx, play, load{cells: 2})
	if err != nil {
		return 0, err
	}
	many, err := b.measure(ctx, play, load{cells: 2 + more})
	return 1000 * (many.wall - few.wall) / float64(more), err
}

package main

import (
	"context"
	"fmt"
	"time"
)

func cpuRow(ctx context.Context, b *bench) error {
	fmt.Println("\ncpu: for each further one-call cell")
	m, err := b.startMock(ctx, 0, 0)
	if err != nil {
		return err
	}
	defer m.stop()
	ours, err := b.slope(ctx, "masterwork", b.playMasterwork, m, 2000, 22_000)
	if err != nil {
		return err
	}
	if _, err := b.slope(ctx, "bare loop", b.playBare, m, 2000, 22_000); err != nil {
		return err
	}
	for _, p := range []struct {
		name, program string
		play          func(program string) player
		times         float64
	}{{"inspect", b.inspect, playInspect, 100}, {"promptfoo", b.promptfoo, playPromptfoo, 40}} {
		program, err := find(p.program)
		if err != nil {
			fmt.Printf("  %-28s skipped: -%[1]s %q names no program; see docs/benchmark.md\n", p.name, p.program)
			continue
		}
		theirs, err := b.slope(ctx, p.name, p.play(program), m, 100, 1100)
		if err != nil {
			return err
		}
		show(p.name+" / masterwork", theirs/ours, "times", fmt.Sprint("at least ", p.times), theirs/ours >= p.times)
	}
	return nil
}

// slope prints and returns the milliseconds of CPU that one more cell takes.
func (b *bench) slope(ctx context.Context, name string, play player, m *mock, small, large int) (float64, error) {
	small, large = b.size(small), b.size(large)
	// A first start compiles and caches, which would flatten the slope.
	if _, err := b.measure(ctx, play, load{2, 16, m}); err != nil {
		return 0, err
	}
	var slopes []float64
	for range b.repeats {
		few, err := b.measure(ctx, play, load{small, 16, m})
		if err != nil {
			return 0, err
		}
		many, err := b.measure(ctx, play, load{large, 16, m})
		if err != nil {
			return 0, err
		}
		slopes = append(slopes, 1000*(many.cpu-few.cpu)/float64(large-small))
	}
	return showMedian(name, slopes, "ms"), nil
}

func wallRow(ctx context.Context, b *bench) error {
	cells := b.size(10_000)
	fmt.Printf("\nwall: %d cells, 50 ms replies, 64 at once\n", cells)
	m, err := b.startMock(ctx, 50*time.Millisecond, 0)
	if err != nil {
		return err
	}
	defer m.stop()
	var seconds [2][]float64
	for range b.repeats {
		for i, play := range []player{b.playMasterwork, b.playBare} {
			u, err := b.measure(ctx, play, load{cells, 64, m})
			if err != nil {
				return err
			}
			seconds[i] = append(seconds[i], u.wall)
		}
	}
	over := 100 * (showMedian("masterwork", seconds[0], "s")/showMedian("bare loop", seconds[1], "s") - 1)
	show("over the bare loop", over, "%", "at most 5", over <= 5)
	return nil
}

func scaleRow(ctx context.Context, b *bench) error {
	sizes := [2]int{b.size(100_000), b.size(1_000_000)}
	fmt.Println("\nscale: simulated cells to a gated verdict")
	var runs [2]samples
	for range b.repeats {
		for i, cells := range sizes {
			u, err := b.measure(ctx, b.playSimulated, load{cells: cells})
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], u)
		}
	}
	few := runs[0].show(fmt.Sprint(sizes[0], " cells"))
	many := runs[1].show(fmt.Sprint(sizes[1], " cells"))
	most := runs[1].most()
	show("the slowest", most.wall, "s", "under 60", most.wall < 60)
	showPeak(most, 1024)
	show("ratio of the times", many/few, "times", "at most 12", many/few <= 12)
	return nil
}

func memoryRow(ctx context.Context, b *bench) error {
	cells := b.size(20_000)
	fmt.Printf("\nmemory: %d cells of 100 KB\n", cells)
	m, err := b.startMock(ctx, 0, 100_000)
	if err != nil {
		return err
	}
	defer m.stop()
	u, err := b.measure(ctx, b.playMasterwork, load{cells, 16, m})
	if err != nil {
		return err
	}
	show("masterwork", u.wall, "s", "", true)
	showPeak(u, 300)
	return nil
}

// size is even, since masterwork plays each case with two arms.
func (b *bench) size(cells int) int { return cells / b.shrink / 2 * 2 }

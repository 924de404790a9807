// Bench measures what masterwork adds to the cost of its model calls.
// docs/benchmark.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
)

var rows = map[string]func(*bench, context.Context) error{
	"cpu": (*bench).cpu, "wall": (*bench).wall, "scale": (*bench).scale, "memory": (*bench).memory,
}

// helpers are the copies of this program that it starts, by their first argument.
var helpers = map[string]func(args []string) error{"serve-mock": serveMock, "bare-loop": bareLoop}

type bench struct {
	dir                                  string
	self, masterwork, inspect, promptfoo string
	repeats, shrink                      int
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	if len(os.Args) > 1 && helpers[os.Args[1]] != nil {
		return helpers[os.Args[1]](os.Args[2:])
	}
	var b bench
	flag.StringVar(&b.masterwork, "masterwork", "", "a `program` to measure in place of a fresh build")
	flag.StringVar(&b.inspect, "inspect", os.Getenv("MASTERWORK_INSPECT"), "Inspect's `program`")
	flag.StringVar(&b.promptfoo, "promptfoo", os.Getenv("MASTERWORK_PROMPTFOO"), "promptfoo's `program`")
	flag.IntVar(&b.repeats, "repeats", 3, "take the median of `N` in the rows cpu and wall")
	flag.IntVar(&b.shrink, "shrink", 1, "divide every size by `N`, to try the harness")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/bench [flags] [cpu] [wall] [scale] [memory]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if b.repeats < 1 || b.shrink < 1 || b.shrink > 50 {
		return errors.New("-repeats must be 1 or more, and -shrink from 1 to 50")
	}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"cpu", "wall", "scale", "memory"}
	}
	for _, name := range names {
		if rows[name] == nil {
			return fmt.Errorf("no row %q: choose from cpu, wall, scale and memory, after any flags", name)
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.dir, err = os.MkdirTemp("", "masterwork-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.build(ctx); err != nil {
		return err
	}
	fmt.Printf("%s %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, name := range names {
		if err := rows[name](&b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (b *bench) build(ctx context.Context) (err error) {
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.masterwork != "" {
		b.masterwork, err = find(b.masterwork)
		return err
	}
	b.masterwork = filepath.Join(b.dir, "masterwork"+filepath.Ext(b.self))
	cmd := exec.CommandContext(ctx, "go", "build", "-o", b.masterwork, "github.com/masterwork/masterwork/cmd/masterwork")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// find gives an absolute path, since each run has a folder of its own.
func find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

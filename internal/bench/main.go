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
	"slices"
	"strings"
)

type row struct {
	name    string
	measure func(context.Context, *bench) error
}

var rows = []row{
	{"cpu", cpuRow},
	{"wall", wallRow},
	{"scale", scaleRow},
	{"memory", memoryRow},
	{"gate", gateRow},
	{"ledger", ledgerRow},
	{"verify", verifyRow},
	{"compare", compareRow},
	{"latency", latencyRow},
	{"streams", streamsRow},
	{"reasoning", reasoningRow},
	{"sandbox", sandboxRow},
	{"through", throughRow},
	{"conversation", conversationRow},
	{"candidates", candidatesRow},
	{"store", storeRow},
	{"view", viewRow},
}

func rowNames() string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return strings.Join(names, ", ")
}

// choose returns the named rows, or all of them if none is named.
func choose(names []string) ([]row, error) {
	if len(names) == 0 {
		return rows, nil
	}
	var chosen []row
	for _, name := range names {
		i := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no row %q: choose from %s, after any flags", name, rowNames())
		}
		chosen = append(chosen, rows[i])
	}
	return chosen, nil
}

// helpers are the copies of this program that it starts, by their first argument.
var helpers = map[string]func(args []string) error{
	"serve-mock": serveMock, "serve-vendor": serveVendor, "bare-loop": bareLoop,
	"time-calls": timeCalls, "converse": converse, "long-transcript": longTranscript,
}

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

func run() error {
	if len(os.Args) > 1 && helpers[os.Args[1]] != nil {
		return helpers[os.Args[1]](os.Args[2:])
	}
	var b bench
	flag.StringVar(&b.masterwork, "masterwork", "", "a `program` to measure in place of a fresh build")
	flag.StringVar(&b.inspect, "inspect", os.Getenv("MASTERWORK_INSPECT"), "Inspect's `program`")
	flag.StringVar(&b.promptfoo, "promptfoo", os.Getenv("MASTERWORK_PROMPTFOO"), "promptfoo's `program`")
	flag.IntVar(&b.repeats, "repeats", 3, "take the median of `N`, in each row that times a run")
	flag.IntVar(&b.shrink, "shrink", 1, "divide every size by `N`, to try the harness")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/bench [flags] [ROW...]\nrows:", rowNames())
		flag.PrintDefaults()
	}
	flag.Parse()
	if b.repeats < 1 || b.shrink < 1 || b.shrink > 50 {
		return errors.New("-repeats must be 1 or more, and -shrink from 1 to 50")
	}
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.dir, err = os.MkdirTemp("", "masterwork-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.build(ctx); err != nil {
		return err
	}
	fmt.Printf("%s %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, r := range chosen {
		if err := r.measure(ctx, &b); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

func (b *bench) build(ctx context.Context) (err error) {
	b.self, err = os.Executable()
	if err != nil {
		return err
	}
	if b.masterwork != "" {
		b.masterwork, err = find(b.masterwork)
		return err
	}
	b.masterwork = filepath.Join(b.dir, "masterwork"+filepath.Ext(b.self))
	const command = "github.com/masterwork/masterwork/cmd/masterwork"
	cmd := exec.CommandContext(ctx, "go", "build", "-o", b.masterwork, command)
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

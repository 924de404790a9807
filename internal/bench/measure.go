package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A load is the work of one run.
type load struct {
	cells, concurrency int
	mock               *mock // nil when no model is called
}

// A player does a load in a fresh folder, and fails unless its scores are right.
type player func(context.Context, folder, load) (usage, error)

type usage struct {
	wall, cpu float64 // seconds
	peak      int64   // resident bytes, or 0 if unknown
}

// measure refuses a run that did not call the mock exactly once for each cell.
func (b *bench) measure(ctx context.Context, play player, l load) (usage, error) {
	dir, err := os.MkdirTemp(b.dir, "run-")
	if err != nil {
		return usage{}, err
	}
	defer os.RemoveAll(dir)
	// With a ledger of its own, the folder is a workshop.
	if err := os.Mkdir(filepath.Join(dir, "ledger"), 0o777); err != nil {
		return usage{}, err
	}
	u, err := play(ctx, folder(dir), l)
	if err != nil || l.mock == nil {
		return u, err
	}
	calls, err := l.mock.calls()
	if err == nil && calls != l.cells {
		err = fmt.Errorf("%d cells made %d calls", l.cells, calls)
	}
	return u, err
}

type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) write(name, text string) error {
	return os.WriteFile(f.path(name), []byte(text), 0o666)
}

// writeCases streams, since Linux counts a parent's peak memory in its child's.
func (f folder) writeCases(n int, format string) error {
	file, err := os.Create(f.path("cases.jsonl"))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	for i := range n {
		fmt.Fprintf(w, format+"\n", i, fmt.Sprintf(question, i, i%97), fmt.Sprintf(answer, i+i%97))
	}
	return errors.Join(w.Flush(), file.Close())
}

// run returns a program's stdout, and what it and the children it waited for used.
func (f folder) run(ctx context.Context, env []string, program string, args ...string) ([]byte, usage, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = string(f), &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return nil, usage{}, fmt.Errorf("%s: %w\n%.2000s%.2000s", cmd, err, &stderr, &stdout)
	}
	state := cmd.ProcessState
	return stdout.Bytes(), usage{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak(state)}, nil
}

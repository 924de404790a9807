package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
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
	f, err := b.newFolder()
	if err != nil {
		return usage{}, err
	}
	defer f.remove()
	u, err := play(ctx, f, l)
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

// newFolder makes a workshop, which is a folder with a ledger of its own.
func (b *bench) newFolder() (folder, error) {
	dir, err := os.MkdirTemp(b.dir, "run-")
	if err != nil {
		return "", err
	}
	return folder(dir), os.Mkdir(filepath.Join(dir, "ledger"), 0o777)
}

func (f folder) remove() { _ = os.RemoveAll(string(f)) } // what is left goes with the benchmark's own folder

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) write(name, text string) error {
	return os.WriteFile(f.path(name), []byte(text), 0o666)
}

// stream writes a large file, since Linux counts a parent's peak memory in its child's.
func (f folder) stream(name string, fill func(io.Writer)) error {
	file, err := os.Create(f.path(name))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	fill(w)
	return errors.Join(w.Flush(), file.Close())
}

func (f folder) writeCases(n int, format string) error {
	return f.stream("cases.jsonl", func(w io.Writer) { printCases(w, n, format) })
}

func printCases(w io.Writer, n int, format string) {
	for i := range n {
		fmt.Fprintf(w, format+"\n", i, fmt.Sprintf(question, i, i%97), fmt.Sprintf(answer, i+i%97))
	}
}

// run returns a program's stdout, and what it and the children it waited for used.
func (f folder) run(ctx context.Context, env []string, program string, args ...string) ([]byte, usage, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = string(f)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return nil, usage{}, fmt.Errorf("%s: %w\n%.2000s%.2000s", cmd, err, &stderr, &stdout)
	}
	state := cmd.ProcessState
	cpu := state.UserTime() + state.SystemTime()
	return stdout.Bytes(), usage{time.Since(start).Seconds(), cpu.Seconds(), peak(state)}, nil
}

// Package proc runs a user's programs, with no shell, and leaves none behind.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// ErrFlood is returned for a program that writes more than [limit.Reply].
var ErrFlood = fmt.Errorf("its output passed the limit of %s", limit.Size(limit.Reply))

// A StartError means that the program never ran.
type StartError struct{ error }

var script = regexp.MustCompile(`^[^-\s]\S*\.(sh|py|js|mjs|ts|rb|pl)$`)

// Runnable refuses an argv whose program is absent, or whose script is: an
// interpreter's complaint about that would pass for a result.
func Runnable(dir string, argv []string) error { return Env(nil).Runnable(dir, argv) }

// Runnable is [Runnable] with these variables.
func (env Env) Runnable(dir string, argv []string) error {
	if _, err := env.find(dir, argv[0]); err != nil && strings.Contains(argv[0], " ") {
		return fault.New("%v", err).Hint(`there is no shell: write each word on its own, as in ["python3", "agent.py"]`)
	} else if err != nil {
		return fault.New("%v", err).Hint("install it, or give its path")
	}
	if len(argv) > 1 && script.MatchString(argv[1]) && filepath.Base(argv[0]) == argv[0] {
		path := argv[1]
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if !disk.Exists(path) {
			return text.Absent(path)
		}
	}
	return nil
}

func unwrapPath(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

// Run feeds stdin to argv and returns what it wrote. The error is an
// [exec.ExitError], a [StartError], [ErrFlood] or the context's own.
func Run(ctx context.Context, dir string, argv []string, stdin []byte) (stdout, stderr string, err error) {
	return Env(nil).run(ctx, dir, argv, stdin)
}

func (env Env) run(ctx context.Context, dir string, argv []string, stdin []byte) (stdout, stderr string, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd, err := env.Command(ctx, dir, argv)
	if err != nil {
		return "", "", err
	}
	out, log := &capped{stop: stop}, &Log{}
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stdout, cmd.Stderr = out, log
	err = cmd.Start()
	if err != nil {
		err = StartError{fmt.Errorf("cannot run %q: %w", argv[0], unwrapPath(err))}
	} else {
		err = Wait(cmd)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out.text.String(), log.String(), err
}

type capped struct {
	text strings.Builder
	stop context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > limit.Reply {
		c.stop(ErrFlood)
		return 0, ErrFlood
	}
	return c.text.Write(p)
}

// A Log keeps the end of what a program wrote.
type Log struct {
	mu  sync.Mutex
	end []byte
}

func (l *Log) Write(p []byte) (int, error) {
	const keep = 16 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end = append(l.end, p...)
	if len(l.end) > 2*keep {
		l.end = append(l.end[:0], l.end[len(l.end)-keep:]...)
	}
	return len(p), nil
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.end)
}

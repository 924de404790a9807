// Package proc runs a user's programs, with no shell, and leaves none behind.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

func (e StartError) Unwrap() error { return e.error }

// CannotRun is the [StartError] of a program.
func CannotRun(program string, cause error) error {
	return StartError{fmt.Errorf("cannot run %q: %w", program, cause)}
}

var script = regexp.MustCompile(`^[^-\s]\S*\.(sh|py|js|mjs|ts|rb|pl)$`)

// Runnable refuses an argv whose program is absent, or whose script is: an
// interpreter's complaint about that would pass for a result.
func Runnable(dir string, argv []string) error { return Env(nil).Runnable(dir, argv) }

// Runnable is [Runnable] with these variables.
func (env Env) Runnable(dir string, argv []string) error {
	if _, err := env.Find(dir, argv[0]); err != nil && strings.Contains(argv[0], " ") {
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
	return Call{Dir: dir, Argv: argv, Stdin: stdin}.Run(ctx)
}

// A Call is one run of a program.
type Call struct {
	Dir   string
	Argv  []string
	Env   Env
	Stdin []byte
	// Withheld reports whether an inherited variable is kept from the program. It may be nil.
	Withheld func(name, value string) bool
	// Files are open in the program, from descriptor 3 on.
	Files []*os.File
	// Pipes, unless it is nil, takes the place of Stdin and of the stdout that Run returns.
	Pipes *Pipes
}

// Pipes are the stdin and stdout of a program that is talked to while it runs. The caller closes them.
type Pipes struct{ Stdin, Stdout *os.File }

// Run is [Run] with all that the call says.
func (c Call) Run(ctx context.Context) (stdout, stderr string, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd, err := c.Env.Command(ctx, c.Dir, c.Argv)
	if err != nil {
		return "", "", err
	}
	if c.Withheld != nil {
		cmd.Env = slices.DeleteFunc(cmd.Environ(), c.withholds)
	}
	out, log := &capped{stop: stop}, &Log{}
	cmd.Stdin = bytes.NewReader(c.Stdin)
	cmd.Stdout, cmd.Stderr = out, log
	if c.Pipes != nil {
		cmd.Stdin, cmd.Stdout = c.Pipes.Stdin, c.Pipes.Stdout
	}
	cmd.ExtraFiles = c.Files
	err = cmd.Start()
	if err != nil {
		err = CannotRun(c.Argv[0], unwrapPath(err))
	} else {
		err = Wait(cmd)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out.text.String(), log.String(), err
}

// withholds reports whether a NAME=value is left out. What the call itself sets never is.
func (c Call) withholds(entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	_, set := c.Env[name]
	return !set && c.Withheld(name, value)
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

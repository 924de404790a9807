package scene

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A checker is the program of a command check.
type checker struct {
	program *proc.Program
	hash    string
	needed  []string // the words of it that must be runnable before any cell is played; nil for none
	// seesWork is set when it runs among the arm's files, so that a broken import may be the arm's doing.
	seesWork    bool
	printsScore bool
}

// newChecker is a checker that runs in the scene's own folder.
func newChecker(dir string, axis specs.Axis) (checker, error) {
	program, err := proc.NewProgram(dir, axis.Command, axis.Files)
	if err != nil {
		return checker{}, err
	}
	return checker{program: program, hash: program.Hash, needed: axis.Command}, nil
}

func commandCheck(l loader, axis specs.Axis) (method, error) {
	if len(axis.Command) == 0 {
		return method{}, fault.New("names no program").Hint("give the axis a command")
	}
	c, err := l.Setting.checker(l, axis)
	if err != nil {
		return method{}, err
	}
	c.printsScore = axis.Output == "score"
	m := method{
		definition:  c.hash,
		measure:     c.run,
		neverRan:    c.neverRan,
		checkTraits: checkTraits{binary: !c.printsScore, runsProgram: true, timed: true},
	}
	if c.needed != nil {
		m.ready = func() error { return proc.Runnable(l.Dir, c.needed) }
	}
	return m, nil
}

func (c checker) run(ctx context.Context, at scoring) (float64, error) {
	stdin, err := cellJSON(at.Play, at.of)
	if err != nil {
		return 0, err
	}
	stdout, stderr, err := c.program.Run(ctx, at.setting.dir, stdin)
	if changed := c.program.Unchanged(); changed != nil {
		return 0, changed
	}
	stderr = at.keys.FromError(stderr)
	said := text.Tail(stderr, 200)
	switch {
	case err == nil && c.printsScore:
		return printedScore(at.keys.FromError(stdout))
	case err == nil:
		return 1, nil
	case c.printsScore || !failedByChoice(err):
		return 0, absent{fmt.Errorf("the checker did not finish: %w %s", err, said)}
	case c.neverRan(stderr):
		return 0, absent{fmt.Errorf("the checker could not load: %s", cannotLoad.FindString(stderr))}
	case said != "":
		return 0, remark{words: fmt.Sprintf("%v: %s", err, said), traceback: traceback.MatchString(stderr)}
	}
	return 0, nil
}

// failedByChoice reports whether a checker ran to its end, and chose its exit code.
func failedByChoice(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	// With 126 and 127, a shell says that it could not run what it was given.
	return ok && exit.Exited() && exit.ExitCode() != 126 && exit.ExitCode() != 127
}

// These are what Python, Node, Ruby, Perl, Java, Go and Rust write as they die. They exit as a failing check does.
var (
	cannotLoad = regexp.MustCompile(`(?m)(?:\b(?:ModuleNotFoundError|ImportError): |: No module named |` +
		`: can't open file |Error: Cannot find module |\[ERR_MODULE_NOT_FOUND\]|cannot load such file -- |` +
		`Can't locate \S+ in @INC|Could not find or load main class|NoClassDefFoundError).{0,200}`)
	traceback = regexp.MustCompile(`(?m)Traceback \(most recent call last\)|^ +File ".*", line \d+|` +
		`^\s+at .*:\d+|^\s+from .*:\d+:in |^\S+:\d+:in .*\(\w+Error\)$|^goroutine \d+ \[| panicked at `)
)

// neverRan reports whether what a checker wrote to stderr shows that it lacked a part of itself.
func (c checker) neverRan(stderr string) bool { return !c.seesWork && cannotLoad.MatchString(stderr) }

// printedScore reads a number, or {score, reason}. It takes nothing else, since a stray line may be the arm's.
func printedScore(stdout string) (float64, error) {
	var printed struct {
		Score  json.RawMessage
		Reason string
	}
	if json.Unmarshal([]byte(stdout), &printed) != nil {
		printed.Score = []byte(stdout)
	}
	value, ok := scoreOf(string(printed.Score))
	switch {
	case !ok:
		return 0, absent{fmt.Errorf(`the checker printed %s, not a number or {"score": 0.5, "reason": "..."}; `+
			"anything else belongs on stderr", text.Excerpt(strings.TrimSpace(stdout)))}
	case printed.Reason != "":
		return value, remark{words: text.Head(printed.Reason, 2000)}
	}
	return value, nil
}

package scene

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/redact"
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
	// confinement is nil for one that runs in no workdir.
	confinement *confinement
}

// newChecker is a checker that runs in the scene's own folder.
func newChecker(dir string, axis specs.Axis) (checker, error) {
	if axis.Sandbox != nil {
		return checker{}, fault.New("has a sandbox, which only a check in a workdir can have").
			Hint("remove the axis's sandbox, or give the scene a workdir")
	}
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
	m.ready = func() error {
		if c.needed == nil {
			return c.confinement.ready()
		}
		return cmp.Or(proc.Runnable(l.Dir, c.needed), c.confinement.ready())
	}
	return m, nil
}

func (c checker) run(ctx context.Context, at scoring) (float64, error) {
	copies := imageCopies{env: at.env}
	defer copies.remove()
	images, err := copies.forCheck(at)
	if err != nil {
		return 0, absent{errors.New(couldNotLoad + fault.FirstLine(err))}
	}
	stdin, err := cellJSON(at.Play, at.of, images)
	if err != nil {
		return 0, err
	}
	stdout, stderr, err := c.confinement.run(ctx, c.program.Call(at.setting.dir, stdin), images)
	if changed := c.program.Unchanged(); changed != nil {
		return 0, changed
	}
	if why, ok := errors.AsType[absent](err); ok {
		return 0, absent{errors.New(at.env.Keys.FromError(why.Error()))}
	}
	stderr = at.env.Keys.FromError(stderr)
	said := text.Tail(redact.Text(stderr), 200)
	switch {
	case err == nil && c.printsScore:
		return printedScore(at.env.Keys.FromError(stdout))
	case err == nil:
		return 1, nil
	case !started(err):
		return 0, absent{fmt.Errorf("%s%w %s", couldNotLoad, err, said)}
	case c.neverRan(stderr) && exited(err):
		return 0, absent{errors.New(couldNotLoad + proc.CannotLoad.FindString(stderr))}
	case c.printsScore || !exited(err):
		return 0, absent{fmt.Errorf("the checker did not finish: %w %s", err, said)}
	case said != "":
		return 0, withReason{words: fmt.Sprintf("%v: %s", err, said), traceback: traceback.MatchString(stderr)}
	}
	return 0, nil
}

// couldNotLoad begins the reason for an absent score from a checker that never looked at its cell.
const couldNotLoad = "the checker could not load: "

func started(err error) bool {
	if _, failed := errors.AsType[proc.StartError](err); failed {
		return false
	}
	exit, ok := errors.AsType[*exec.ExitError](err)
	// With 126 and 127, a shell says that it could not run what it was given.
	return !ok || exit.ExitCode() != 126 && exit.ExitCode() != 127
}

// exited reports whether a checker chose its exit code, and was not killed.
func exited(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.Exited()
}

// MayHideOutcome reports whether an absent score may be the arm's doing, as when its code hangs the check.
// To score it again is then a doubtful redraw.
func (s *Scene) MayHideOutcome(score cell.Score) bool {
	crashed := s.Runs(score.Axis) && score.Value == nil && !strings.HasPrefix(score.Why, couldNotLoad)
	return crashed || score.TimedOut
}

// traceback is what Python, Node, Ruby, Java, Go and Rust write as they die. They exit as a failing check does.
var traceback = regexp.MustCompile(`(?m)Traceback \(most recent call last\)|^ +File ".*", line \d+|` +
	`^\s+at .*:\d+|^\s+from .*:\d+:in |^\S+:\d+:in .*\(\w+Error\)$|^goroutine \d+ \[| panicked at `)

// neverRan reports whether what a checker wrote to stderr shows that it lacked a part of itself.
func (c checker) neverRan(stderr string) bool {
	return !c.seesWork && proc.CannotLoad.MatchString(stderr)
}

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
			"anything else belongs on stderr", text.Excerpt(redact.Text(strings.TrimSpace(stdout))))}
	case printed.Reason != "":
		return value, withReason{words: text.Head(printed.Reason, 2000)}
	}
	return value, nil
}

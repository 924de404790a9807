package scene

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/jsonnet"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// These checks get their scores from what the user wrote: an expression, a program or the arm itself.

// cellJSON is the cell as a custom check or a setup sees it. It leaves the arm out.
func cellJSON(play cell.Play, of *Case) ([]byte, error) {
	input := of.Input
	if input == "" && len(play.Events) > 0 && !play.Recorded {
		input = play.Events[0].Content // the task that the setting gave
	}
	scores := play.Reported
	if scores == nil {
		scores = map[string]float64{}
	}
	return json.Marshal(map[string]any{
		"scene": play.Scene, "case_id": play.CaseID, "seed": play.Seed, "case": of.Row.All(),
		"input": input, "text": play.Text, "events": play.Events, "scores": scores,
		cell.Tokens: play.Tokens, cell.Cost: play.Cost, cell.Seconds: play.Seconds,
	})
}

func reportedCheck(_ loader, axis specs.Axis) (method, error) {
	measure := func(_ context.Context, at scoring) (float64, error) {
		value, ok := at.Reported[axis.Name]
		if !ok {
			return 0, absent{fmt.Errorf("the arm reported no score named %q", axis.Name)}
		}
		return value, nil
	}
	traits := checkTraits{reported: true, instant: true}
	return method{definition: axis.Value, measure: measure, checkTraits: traits}, nil
}

func jsonnetCheck(l loader, axis specs.Axis) (method, error) {
	dir, body := l.Dir, axis.Value
	if path := axis.File.Path; path != "" {
		dir, body = filepath.Dir(path), "import "+strconv.Quote(filepath.Base(path))
	}
	const names = `local cell = std.native("input")(), ` +
		`text = cell.text, input = cell.input, case = cell.case, events = cell.events;`
	source := names + " local check = (\n" + body + "\n); if std.isFunction(check) then check(cell) else check"
	program, err := jsonnet.Parse(l.root, filepath.Join(dir, axis.Name), source)
	if err != nil {
		return method{}, fault.New("%v", err).
			Hint("write an expression over text, input, case and events, or a file that holds function(cell) ...")
	}
	imported := program.Texts[1:]
	return method{
		definition: seal.Hash(append([]string{body}, imported...)...),
		measure:    func(ctx context.Context, at scoring) (float64, error) { return evaluate(ctx, program, at) },
	}, nil
}

func evaluate(ctx context.Context, program *jsonnet.Program, at scoring) (float64, error) {
	data, err := cellJSON(at.Play, at.of)
	if err != nil {
		return 0, absent{err}
	}
	out, err := program.Eval(ctx, json.RawMessage(data))
	if _, runaway := errors.AsType[limit.Runaway](err); runaway {
		return 0, fault.New("%v", err).Hint("look for an endless or enormous loop")
	}
	if err != nil {
		return 0, absent{err}
	}
	out = strings.NewReplacer("true", "1", "false", "0").Replace(strings.TrimSpace(out))
	value, err := strconv.ParseFloat(out, 64)
	if err != nil {
		return 0, absent{fmt.Errorf("the check gave %s, not a number or a boolean", text.Head(out, 60))}
	}
	return value, nil
}

// A checker is the program of a command check.
type checker struct {
	program *proc.Program
	hash    string
	needed  []string // the words of it that must be runnable before any cell is played; nil for none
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
	m := method{definition: c.hash, measure: c.run, checkTraits: checkTraits{binary: true, runsProgram: true}}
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
	if at.setting.restore != nil {
		if err := at.setting.restore(); err != nil {
			return 0, absent{err}
		}
	}
	_, stderr, err := c.program.Run(ctx, at.setting.dir, stdin)
	if changed := c.program.Unchanged(); changed != nil {
		return 0, changed
	}
	stderr = text.Tail(at.keys.FromError(stderr), 200)
	switch {
	case err == nil:
		return 1, nil
	case !failedByChoice(err):
		return 0, absent{fmt.Errorf("the checker did not finish: %w %s", err, stderr)}
	case stderr != "":
		return 0, complaint(fmt.Sprintf("%v: %s", err, stderr))
	}
	return 0, nil
}

// failedByChoice reports whether a checker ran to its end, and chose its exit code.
func failedByChoice(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	// With 126 and 127, a shell says that it could not run what it was given.
	return ok && exit.Exited() && exit.ExitCode() != 126 && exit.ExitCode() != 127
}

package scene

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/jsonnet"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// These checks get their scores from what the user wrote: an expression, or the arm itself.

// cellJSON is the cell as a custom check or a setup sees it. It leaves the arm out.
// images are the paths of a program's own copies, or nil.
func cellJSON(play cell.Play, of *Case, images []string) ([]byte, error) {
	input := of.Input
	if input == "" && len(play.Events) > play.History && !play.Recorded {
		input = play.Events[play.History].Content // the task that the setting gave
	}
	scores := play.Reported
	if scores == nil {
		scores = map[string]float64{}
	}
	fields := map[string]any{
		"scene": play.Scene, "case_id": play.CaseID, "seed": play.Seed, "case": of.Row.All(),
		"input": input, "text": play.Text, "events": play.Events, "scores": scores,
		cell.Tokens: play.Tokens, cell.Cost: play.Cost, cell.Seconds: play.Seconds,
	}
	if images != nil {
		fields[ImagesField] = images
	}
	return json.Marshal(fields)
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
	l.imports = append(l.imports, program.Imports()...)
	imported := program.Texts[1:]
	return method{
		definition:  seal.Hash(append([]string{body}, imported...)...),
		measure:     func(ctx context.Context, at scoring) (float64, error) { return evaluate(ctx, program, at) },
		checkTraits: checkTraits{timed: true},
	}, nil
}

func evaluate(ctx context.Context, program *jsonnet.Program, at scoring) (float64, error) {
	data, err := cellJSON(at.Play, at.of, nil)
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
	value, ok := scoreOf(out)
	if !ok {
		gave := text.Head(strings.TrimSpace(out), 60)
		return 0, absent{fmt.Errorf("the check gave %s, not a number or a boolean", gave)}
	}
	return value, nil
}

// scoreOf reads a number, or a boolean as 1 or 0.
func scoreOf(printed string) (value float64, ok bool) {
	switch printed = strings.TrimSpace(printed); printed {
	case "true", "True":
		return 1, true
	case "false", "False":
		return 0, true
	}
	value, err := strconv.ParseFloat(printed, 64)
	return value, err == nil
}

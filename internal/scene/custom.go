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
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// Each use… method sets up a check that the user wrote, and returns what
// defines it, for the hash.

// cellJSON is the cell as a custom check sees it. It leaves the arm out.
func cellJSON(at sitting) ([]byte, error) {
	of, play, input := at.of, at.Play, at.of.Input
	if input == "" && len(play.Events) > 0 && !play.Recorded {
		input = play.Events[0].Content // a world's task
	}
	row, events, scores := of.Row.All(), play.Events, play.Reported
	if scores == nil {
		scores = map[string]float64{}
	}
	return json.Marshal(map[string]any{
		"scene": play.Scene, "case_id": play.CaseID, "seed": play.Seed, "case": row,
		"input": input, "text": play.Text, "events": events, "scores": scores,
		cell.Tokens: play.Tokens, cell.Cost: play.Cost, cell.Seconds: play.Seconds,
	})
}

func (c *check) source() (string, error) {
	if c.File.Path == "" {
		return c.Value, nil
	}
	return text.Read(c.File.Path, limit.Text)
}

func (c *check) useSchema() (string, error) {
	source, err := c.source()
	if err != nil {
		return "", err
	}
	schema, err := shape.Compile(source)
	if err != nil {
		return "", err
	}
	c.schema, c.test = schema.Source, func(got string, _ table.Row) bool { return schema.Fits(got) }
	return seal.Canonical([]byte(source)), nil
}

func (c *check) useJsonnet(dir, root string) (string, error) {
	body := c.Value
	if c.File.Path != "" {
		dir, body = filepath.Dir(c.File.Path), "import "+strconv.Quote(filepath.Base(c.File.Path))
	}
	const names = `local cell = std.native("input")(), text = cell.text, input = cell.input, case = cell.case, events = cell.events;`
	program, err := jsonnet.Parse(root, filepath.Join(dir, c.Name),
		names+" local check = (\n"+body+"\n); if std.isFunction(check) then check(cell) else check")
	if err != nil {
		return "", fault.New("%v", err).Hint("write an expression over text, input, case and events, or a file that holds function(cell) ...")
	}
	c.measure = func(ctx context.Context, at sitting) (float64, error) {
		data, err := cellJSON(at)
		if err != nil {
			return 0, absent{err}
		}
		out, err := program.Eval(ctx, json.RawMessage(data))
		if _, runaway := errors.AsType[limit.Runaway](err); runaway {
			return 0, fault.New("%v", err).Hint("look for an endless or enormous loop")
		} else if err != nil {
			return 0, absent{err}
		}
		out = strings.NewReplacer("true", "1", "false", "0").Replace(strings.TrimSpace(out))
		value, err := strconv.ParseFloat(out, 64)
		if err != nil {
			return 0, absent{fmt.Errorf("the check gave %s, not a number or a boolean", text.Head(out, 60))}
		}
		return value, nil
	}
	return seal.Hash(append([]string{body}, program.Texts[1:]...)...), nil
}

func (c *check) useCommand(s *Scene) (string, error) {
	program, hash, err := s.checker(c)
	if err != nil {
		return "", err
	}
	c.measure = func(ctx context.Context, at sitting) (float64, error) {
		stdin, err := cellJSON(at)
		if err != nil {
			return 0, err
		}
		if s.setup != nil && at.Dir == "" {
			return 0, absent{errors.New(at.Reason)}
		}
		if s.setup != nil {
			if err := at.PutBack(); err != nil {
				return 0, absent{fmt.Errorf("the check's files could not be put back in the workdir: %w", err)}
			}
		}
		_, stderr, err := program.Run(ctx, at.Dir, stdin)
		if changed := program.Unchanged(); changed != nil {
			return 0, changed
		}
		stderr = text.Tail(s.Strike(stderr), 200)
		exit, exited := errors.AsType[*exec.ExitError](err)
		switch {
		case err == nil:
			return 1, nil
		// With 126 and 127, a shell says that it could not run what it was given.
		case !exited || !exit.Exited() || exit.ExitCode() == 126 || exit.ExitCode() == 127:
			return 0, absent{fmt.Errorf("the checker did not finish: %w %s", err, stderr)}
		case stderr != "":
			return 0, complaint(fmt.Sprintf("%v: %s", err, stderr))
		}
		return 0, nil
	}
	return hash, nil
}

// Ready says which checker this machine cannot run.
func (s *Scene) Ready() error {
	for _, c := range s.checks {
		if c.Check != "command" {
			continue
		}
		// In a workdir, the setup or the arm may be yet to make what is run.
		argv := c.Command
		if s.setup != nil && filepath.Base(argv[0]) != argv[0] {
			continue
		} else if s.setup != nil {
			argv = argv[:1]
		}
		if err := proc.Runnable(s.Dir, argv); err != nil {
			return fault.Within(c.Place, err)
		}
	}
	return nil
}

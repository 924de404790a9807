package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

const lintPart = "lint"

// lintTime is the most that a linter may take over one command.
const lintTime = 10 * time.Second

type lint struct {
	inner chat.Model
	specs.Lint
	backstage
	checker *checker
}

func (l lint) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	state := stateOf(ctx)
	state.offer(req.Tools)
	if len(req.Tools) == 0 {
		return l.inner.Reply(ctx, req)
	}
	if misfit := lintMisfit(&l.Lint, req.Tools); misfit != nil && !state.inCell {
		req.Log(chat.Aside{Part: lintPart, Warning: misfit.warning()})
	}
	return l.converse(ctx, req, lintTurn{l, state})
}

// A lintTurn is the part during one turn.
type lintTurn struct {
	lint
	state *checkState
}

func (l lintTurn) ask(ctx context.Context, req chat.Request, _ int) (chat.Reply, error) {
	return l.inner.Reply(ctx, req)
}

// answer lets a call through in the end, so that a wrong linter cannot stall the work.
func (l lintTurn) answer(ctx context.Context, req chat.Request, call chat.Call, round int) (*chat.Aside, error) {
	if call.Name != l.Tool || l.state.lintBroke.Load() {
		return nil, nil
	}
	command, found := commandIn(call, l.Field)
	if !found {
		req.Log(chat.Aside{Part: lintPart, Warning: "a call to " + l.Tool + " had no " + l.Field + " to check"})
		return nil, nil
	}
	_, timeout := limit.Left(ctx)
	defer l.state.timed()()
	f, err := l.checker.run(ctx, site{workdir: l.state.workdir}, []byte(command), min(lintTime, timeout/4))
	switch {
	case err != nil || !f.red():
	case f.broken():
		// One that hangs on every call would use up the cell's time.
		l.state.lintBroke.Store(true)
		req.Log(chat.Aside{Part: lintPart, Warning: "calls went through unchecked, as the check broke: " + f.line()})
	case round >= l.Tries:
		note := "let through, though the check is red:\n" + f.String()
		req.Log(chat.Aside{Part: lintPart, Tool: call.Name, Text: note})
	default:
		told := fmt.Sprintf("The call was not run, as its %s failed a check. Mend it, and call again.\n%s", l.Field, f)
		return &chat.Aside{Part: lintPart, Text: told, Bad: true}, nil
	}
	return nil, err
}

// commandIn gives the text of a call's argument. A tool that takes plain text has only that.
func commandIn(call chat.Call, field string) (command string, found bool) {
	if call.Freeform {
		return call.Arguments, true
	}
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // anything else has no argument
	value := arguments[field]
	var words []string
	switch {
	case value == nil || string(value) == "null":
		return "", false
	case json.Unmarshal(value, &command) == nil:
		return command, true
	case json.Unmarshal(value, &words) == nil:
		return lineOf(words), true
	}
	return string(value), true
}

var (
	shell      = regexp.MustCompile(`^(ba|da|k|z)?sh$`)
	scriptFlag = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
)

// lineOf spells words as a shell would read them. Of ["bash", "-lc", SCRIPT] it gives the script,
// which no linter would look into if it were quoted.
func lineOf(words []string) string {
	flag := slices.IndexFunc(words, scriptFlag.MatchString)
	if flag > 0 && flag+1 < len(words) && shell.MatchString(path.Base(words[0])) {
		return words[flag+1]
	}
	return shellquote.Join(words...)
}

// A misfit says why a lint would check no call.
type misfit struct{ setting, why, hint string }

func (m *misfit) warning() string { return m.why + ", so nothing was checked; " + m.hint }

// lintMisfit is nil if some tool has the part's name and field, or may have that field.
func lintMisfit(l *specs.Lint, tools []chat.Tool) *misfit {
	if len(tools) == 0 {
		return &misfit{"tool", "the model is offered no tool", "remove lint, or offer it " + l.Tool}
	}
	names := slices.Compact(slices.Sorted(slices.Values(chat.ToolNames(tools))))
	m := &misfit{"tool", fmt.Sprintf("the model is offered no tool named %q", l.Tool), text.Suggest(l.Tool, names)}
	for _, tool := range tools {
		if tool.Name != l.Tool {
			continue
		}
		var schema struct{ Properties map[string]json.RawMessage }
		_ = json.Unmarshal(tool.Parameters, &schema) // one that cannot be read may have any argument
		if len(schema.Properties) == 0 || schema.Properties[l.Field] != nil {
			return nil
		}
		fields := slices.Sorted(maps.Keys(schema.Properties))
		why := fmt.Sprintf("the tool %s has no argument named %q", l.Tool, l.Field)
		m = &misfit{"field", why, text.Suggest(l.Field, fields)}
	}
	return m
}

// VetLint refuses a lint that would check no call to these tools, which are all that the model may be offered.
func VetLint(l *specs.Lint, tools []chat.Tool) error {
	if m := lintMisfit(l, tools); m != nil {
		return fault.At(l.Place+"."+m.setting, "%s", m.why).Hint("%s", m.hint)
	}
	return nil
}

// tryLinter runs a linter on no text, since one that cannot start would measure the arm without it.
// One that lies in a workdir cannot be tried yet.
func tryLinter(ctx context.Context, c *checker) error {
	if proc.Runnable(c.program.Dir, c.program.Argv) != nil {
		return nil //nolint:nilerr // Ready has found it in the workdirs
	}
	f, err := c.run(ctx, site{}, nil, time.Second)
	if err == nil && f.neverRan() {
		return c.cannotStart(f.line())
	}
	return err
}

package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A checker is the program of lint or of done_check.
type checker struct {
	part, place string
	program     *proc.Program
	// settings are those of the part's own sandbox, or nil.
	settings *specs.Sandbox
	box      *sandbox.Box  // nil unless it is confined
	keys     provider.Keys // known once the harness is open
	// tokenEnv names the variable with the token of serve's clients, if there is one.
	tokenEnv string
}

func loadChecker(part string, spec specs.Checker) (*checker, error) {
	if len(spec.Check) == 0 {
		return nil, fault.At(spec.Place, "names no program").Hint("give %s a check", part)
	}
	program, err := proc.NewProgram(spec.Dir, spec.Check, spec.Files)
	if err != nil {
		return nil, fault.Within(spec.Place, err)
	}
	program.SetEnv(nil, spec.RefEnv)
	return &checker{part: part, place: spec.Place, program: program, settings: spec.Sandbox}, nil
}

// ready says why this machine cannot run the program. workdirs has each scene's, or "" for a scene without one.
func (c *checker) ready(workdirs []string) error {
	if len(workdirs) == 0 {
		workdirs = []string{""}
	}
	for _, dir := range workdirs {
		call := c.program.Call(dir, nil)
		if err := call.Env.Runnable(call.Dir, call.Argv); err != nil {
			return fault.Within(c.place+".check", err)
		}
	}
	if c.box == nil {
		return nil
	}
	if err := c.box.Ready(); err != nil {
		return fault.Within(c.place, err)
	}
	return nil
}

// A finding is how one run of a checker ended.
type finding struct {
	// failure is nil if the check is green.
	failure error
	output  string
	// unloaded is set if the program said that it lacks a part of itself.
	unloaded bool
}

func (f finding) red() bool { return f.failure != nil }

// broken reports whether the check is red without having said so: it hung, was killed, or could not be run.
func (f finding) broken() bool {
	exit, exited := errors.AsType[*exec.ExitError](f.failure)
	return f.red() && (!exited || !exit.Exited() || f.neverRan())
}

// neverRan reports whether the program could not start. With 126 and 127, a shell says so of what it was given.
func (f finding) neverRan() bool {
	_, unstarted := errors.AsType[proc.StartError](f.failure)
	exit, exited := errors.AsType[*exec.ExitError](f.failure)
	return unstarted || f.unloaded || exited && (exit.ExitCode() == 126 || exit.ExitCode() == 127)
}

// String is what the model is told of a red check.
func (f finding) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s\n(%v)", f.output, f.failure))
}

// line is the same for a warning.
func (f finding) line() string { return text.Tail(redact.Text(f.String()), 200) }

// A site is where a checker runs. The zero value is the spec's folder.
type site struct {
	workdir string
	// copied, unless it is empty, is a copy that takes the workdir's place.
	copied string
}

// run gives an error only for what must end the cell.
func (c *checker) run(ctx context.Context, at site, stdin []byte, patience time.Duration) (finding, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	stdout, stderr, failure := c.start(limited, at, stdin)
	if err := cmp.Or(ctx.Err(), c.program.Unchanged()); err != nil {
		return finding{}, err
	}
	// A program in the workdir may have been broken by the arm. Any other is at fault in every cell.
	name := c.program.Anywhere[0]
	inWorkdir := !filepath.IsAbs(name) && filepath.Base(name) != name
	if _, unstarted := errors.AsType[proc.StartError](failure); unstarted && !inWorkdir {
		return finding{}, c.cannotStart(failure.Error())
	}
	if errors.Is(failure, context.DeadlineExceeded) {
		failure = fmt.Errorf("it did not end within %v", patience)
	}
	output := strings.TrimSpace(strings.TrimSpace(stdout) + "\n" + stderr)
	if at.copied != "" {
		output = strings.ReplaceAll(output, at.copied, at.workdir)
	}
	// In a workdir the arm may have broken an import, and a linter may be quoting the command.
	ownFault := at.workdir == "" && (c.part == doneCheckPart || len(stdin) == 0)
	unloaded := failure != nil && ownFault && proc.CannotLoad.MatchString(stderr)
	return finding{failure, shortened(c.keys.FromError(output)), unloaded}, nil
}

func (c *checker) start(ctx context.Context, at site, stdin []byte) (stdout, stderr string, err error) {
	call := c.program.Call(at.workdir, stdin)
	call.Withheld = c.withheld
	if c.box != nil {
		return c.box.Run(ctx, sandbox.Call{Call: call, Copy: at.copied})
	}
	call.Dir = cmp.Or(at.copied, call.Dir)
	return call.Run(ctx)
}

func (c *checker) cannotStart(why string) *chat.Loss {
	return &chat.Loss{
		Cause: c.place + ": its check cannot start: " + why,
		Way:   "check that it can run; a script needs a #! line, and in a sandbox its imports must be in files",
		Fatal: true, Free: true, Misnamed: true,
	}
}

// withheld keeps every key from the program, since it may run what the model wrote.
func (c *checker) withheld(name, value string) bool {
	holdsKey := slices.Contains(c.keys, value) || c.keys.FromReply(value) != value
	return holdsKey || name == c.tokenEnv || redact.SecretVariable(name, value)
}

// mostOutput is how many bytes of a check's output the model is sent.
const mostOutput = 4000

// shortened keeps both ends of an output: a compiler puts its complaint first, and a test runner last.
func shortened(output string) string {
	if len(output) > mostOutput {
		output = output[:mostOutput/2] + "\n[...]\n" + output[len(output)-mostOutput/2:]
	}
	return text.Inert(strings.ReplaceAll(strings.ToValidUTF8(output, ""), "\r\n", "\n"))
}

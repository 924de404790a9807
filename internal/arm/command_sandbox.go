package arm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/specs"
)

// Unsandboxed reports whether the arm has a command, an MCP server or a check that can read all that its user can.
// It is false for the arm of a stored run, whose record already says so.
func (a *Arm) Unsandboxed() bool {
	if parts := a.Needs().Harness; parts != nil && parts.Checkers.Unconfined() {
		return true
	}
	return len(a.Spec.Command) > 0 && a.Spec.Sandbox == nil || slices.ContainsFunc(a.Servers, (*mcp.Server).Unsandboxed)
}

// newProgram leaves out of a sandboxed program's hash what it cannot see, such as the runs in a listed folder.
func newProgram(spec specs.Arm, given Given) (*proc.Program, error) {
	var unseen []string
	if spec.Sandbox != nil && given.Unseen != nil {
		unseen = given.Unseen()
	}
	return proc.NewProgram(spec.Dir, spec.Command, spec.Files, unseen...)
}

// newBox gives nil for an arm without a sandbox.
func newBox(spec specs.Arm, program *proc.Program, laid overlay, given Given) *sandbox.Box {
	if spec.Sandbox == nil {
		return nil
	}
	policy := sandbox.Policy{
		Program: program,
		Read:    spec.Sandbox.Read,
		Laid:    laid.sources,
		PassEnv: spec.Sandbox.PassEnv,
		Network: spec.Sandbox.Network,
	}
	if given.Hidden != nil {
		policy.Hidden = given.Hidden()
	}
	return sandbox.New(policy)
}

// sandboxReady says why this machine cannot give the program its sandbox.
func (k commandKind) sandboxReady() error {
	s := k.starter
	if s.box == nil {
		return nil
	}
	if err := s.box.Ready(); err != nil {
		return fault.Within(s.spec.Place+".sandbox", err)
	}
	return nil
}

const showMore = "add it to the arm's files, or to its sandbox's read"

// passesFromRef reports whether a sandbox gets an inherited variable that a ref has moved.
// PYTHONPATH always passes, as it leads an editable install into the ref's copy.
func passesFromRef(name string, settings *specs.Sandbox) bool {
	return name == "PATH" || name == "PYTHONPATH" || slices.Contains(settings.PassEnv, name)
}

func (p *process) runSandboxed(ctx context.Context, call proc.Call) (stdout, stderr string, err error) {
	for name := range p.spec.RefEnv {
		_, set := p.spec.Env[name]
		if !set && !passesFromRef(name, p.spec.Sandbox) {
			delete(call.Env, name)
		}
	}
	confined := sandbox.Call{Call: call, Own: p.images, Folders: p.skillCopies, Listener: p.listener}
	stdout, stderr, err = p.box.Run(ctx, confined)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && sandbox.MayLack(stderr) {
		err = fmt.Errorf("%w (if the sandbox hides what it lacks, %s)", err, showMore)
	}
	return stdout, stderr, err
}

// wayToStart says what to do about a [proc.StartError].
func (s starter) wayToStart(err error) string {
	const plain = "check that the program can run; a script needs a #! line"
	if _, noSandbox := errors.AsType[sandbox.Failure](err); noSandbox {
		return "fix the error that bubblewrap reports; docs/sandbox.md says what it needs"
	}
	if s.box != nil {
		return plain + "; if the sandbox hides its interpreter, " + showMore
	}
	return plain
}

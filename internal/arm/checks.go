package arm

import (
	"cmp"
	"maps"
	"strings"

	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// These end the stored name of the kind of an arm that has those parts.
const (
	withLintName      = "+lint"
	withDoneCheckName = "+done_check"
)

// withChecks are the traits of an arm of some kind once its harness runs programs, which masterwork cannot see into.
func withChecks(traits Traits, parts specs.Harness) Traits {
	if parts.Lint != nil {
		traits = withProgram(traits, withLintName)
	}
	if parts.DoneCheck != nil {
		traits = withProgram(traits, withDoneCheckName)
	}
	return traits
}

func withProgram(traits Traits, name string) Traits {
	traits.Name += name
	traits.Opaque = true
	traits.Instant = false
	return traits
}

// storedChecks reads the name that [withChecks] gave. found is false for any other.
func storedChecks(name string) (traits Traits, found bool) {
	for _, ending := range []string{withDoneCheckName, withLintName} {
		if kind, has := strings.CutSuffix(name, ending); has {
			return withProgram(storedTraits(kind), ending), true
		}
	}
	return Traits{}, false
}

// confineChecks keeps the programs of the arm's harness from the test, and sets [Arm.DoneCheck].
func confineChecks(a *Arm, given Given) error {
	parts := a.Spec.Harness
	if parts.Lint == nil && parts.DoneCheck == nil || a.Needs().Harness == nil {
		return nil
	}
	var hidden sandbox.Hidden
	if given.Hidden != nil {
		hidden = given.Hidden()
	}
	checkers := &a.Needs().Harness.Checkers
	usual := sandboxOfChecks(a.Spec, given)
	programs := checkers.Programs()
	if lint := parts.Lint; lint != nil {
		dropUnpassed(programs["lint"], cmp.Or(lint.Sandbox, usual))
	}
	if done := parts.DoneCheck; done != nil {
		program, settings := programs["done_check"], cmp.Or(done.Sandbox, usual)
		dropUnpassed(program, settings)
		// A check may fail only for what its sandbox hides, so that is part of what it measures.
		a.DoneCheck = seal.Hash(append(sandbox.Identity(settings), program.Hash)...)
	}
	return checkers.Confine(usual, hidden)
}

// dropUnpassed takes from a program those of a ref's variables that its sandbox, if it has one, would not pass.
func dropUnpassed(program *proc.Program, settings *specs.Sandbox) {
	if settings != nil {
		maps.DeleteFunc(program.Env, func(name, _ string) bool { return !passesFromRef(name, settings) })
	}
}

// sandboxOfChecks is for a check that has none of its own. It is nil unless the arm works through a sandbox,
// which a check must not let its code out of.
func sandboxOfChecks(spec specs.Arm, given Given) *specs.Sandbox {
	if spec.Sandbox != nil {
		return spec.Sandbox
	}
	confined := given.ScenesConfine
	for _, server := range spec.MCP {
		confined = confined || server.Sandbox != nil
	}
	if confined {
		return &specs.Sandbox{}
	}
	return nil
}

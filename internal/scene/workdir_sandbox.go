package scene

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A confinement is the sandbox of a check in a workdir, where it may run an arm's code.
type confinement struct {
	program *proc.Program
	axis    specs.Axis
	box     *sandbox.Box // nil unless the check is confined

	mu    sync.Mutex
	tried bool
	// difference says how the check fared otherwise in its sandbox than outside, if it did.
	difference string
}

// Confine gives a sandbox to the command checks in the scene's workdir: to all, or to those that ask for one.
// The arms are those that work there through one. It must be called before the scene is used.
func Confine(s *Scene, hidden func() sandbox.Hidden, all bool, arms []string) {
	if w, ok := s.base.(*workdirSetting); ok {
		w.sandboxedArms = arms
	}
	for _, c := range confinementsOf(s) {
		own := c.axis.Sandbox
		if own == nil && !all {
			continue
		}
		policy := sandbox.Policy{Program: c.program, Hidden: hidden()}
		if own != nil {
			policy.Read, policy.PassEnv, policy.Network = own.Read, own.PassEnv, own.Network
		}
		c.box = sandbox.New(policy)
	}
}

// Confined reports whether the scene has command checks in a workdir, and each has a sandbox.
func Confined(s *Scene) bool {
	all := confinementsOf(s)
	return len(all) > 0 && !slices.ContainsFunc(all, func(c *confinement) bool { return !c.confines() })
}

// ConfinesAxis reports whether the check of an axis has a sandbox.
func ConfinesAxis(s *Scene, axis string) bool {
	isIt := func(c *confinement) bool { return c.axis.Name == axis && c.confines() }
	return slices.ContainsFunc(confinementsOf(s), isIt)
}

func confinementsOf(s *Scene) []*confinement {
	if w, ok := s.base.(*workdirSetting); ok {
		return w.confinements
	}
	return nil
}

// Imports are the files that a scene's Jsonnet checks import.
func Imports(s *Scene) []string { return s.imports }

func (c *confinement) confines() bool { return c != nil && c.box != nil }

func (c *confinement) ready() error {
	if !c.confines() {
		return nil
	}
	if err := c.box.Ready(); err != nil {
		return fmt.Errorf("it runs in a sandbox, as it may run an arm's code: %w", err)
	}
	return nil
}

// OpenToCheck is the way on for a check that lacks something in its sandbox.
const OpenToCheck = "give it what it lacks in the axis's files, or in the axis's sandbox: {read, pass_env, network}"

// run runs a check, in its sandbox if it has one. The error is an [absent] if the sandbox may be why it failed.
func (c *confinement) run(ctx context.Context, call proc.Call, images []string) (stdout, stderr string, err error) {
	if !c.confines() {
		return call.Run(ctx)
	}
	if err := c.box.CutLinks(call.Dir); err != nil {
		return "", "", absent{fmt.Errorf("the links in the workdir could not be checked: %w", err)}
	}
	stdout, stderr, err = c.box.Run(ctx, sandbox.Call{Call: call, Own: images})
	if !exited(err) {
		return stdout, stderr, err
	}
	// The arm's code may have asked for the file, so this is not said to be a failure to load.
	if path := c.box.Lacked(stdout + "\n" + stderr); path != "" {
		const why = "the checker failed for lack of %s, which its sandbox hides; if the check needs it, " +
			"list that in the axis's files, or in the axis's sandbox: {read}"
		return "", "", absent{fmt.Errorf(why, text.Path(path))}
	}
	return stdout, stderr, err
}

package scene

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workdir"
)

// A confinement is the sandbox of a check in a workdir, where it may run an arm's code.
type confinement struct {
	program *proc.Program
	box     *sandbox.Box // nil unless the scene is confined

	mu    sync.Mutex
	tried bool
	// lack is what the check said when it was tried, if it works only outside its sandbox.
	lack string
}

// Confine gives each command check in the scene's workdir a sandbox, in which it may also read these paths.
// It must be called before the scene is used.
func Confine(s *Scene, hidden sandbox.Hidden, read []string) {
	for _, c := range confinementsOf(s) {
		c.box = sandbox.New(sandbox.Policy{Program: c.program, Read: read, Hidden: hidden})
	}
}

// Confined reports whether any of the scene's checks has a sandbox.
func Confined(s *Scene) bool {
	all := confinementsOf(s)
	return len(all) > 0 && all[0].confines()
}

func confinementsOf(s *Scene) []*confinement {
	if w, ok := s.Setting.(*workdirSetting); ok {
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
		return fmt.Errorf("it runs in a sandbox, because an arm does: %w", err)
	}
	return nil
}

const showToCheck = "list that in the axis's files, or in a sandbox's read"

// run runs a check, in its sandbox if it has one. The error is an [absent] if the sandbox may be why it failed.
func (c *confinement) run(ctx context.Context, call proc.Call, images []string) (stdout, stderr string, err error) {
	if !c.confines() {
		return call.Run(ctx)
	}
	if lack := c.lacking(); lack != "" {
		const why = "%sit works only outside its sandbox; if it lacks a file or a package, %s; inside, it said: %s"
		return "", "", absent{fmt.Errorf(why, couldNotLoad, showToCheck, lack)}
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
		const why = "the checker failed for lack of %s, which its sandbox hides; if the check needs it, %s"
		return "", "", absent{fmt.Errorf(why, text.Path(path), showToCheck)}
	}
	return stdout, stderr, err
}

func (c *confinement) lacking() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lack
}

// trySandboxes finds the checks that their sandboxes break. Such a check would fail every arm alike, and pass for
// a score. Each is tried once, on fresh copies with no arm's work in them, so that it is safe to run outside too.
func (w *workdirSetting) trySandboxes(ctx context.Context, key cell.Key, env Env) error {
	for _, c := range w.confinements {
		if !c.confines() {
			continue
		}
		c.mu.Lock()
		if !c.tried {
			c.lack, c.tried = trial{w, c, key, env}.run(ctx)
		}
		c.mu.Unlock()
	}
	return ctx.Err()
}

// A trial is one check on one case's fresh workdir.
type trial struct {
	setting *workdirSetting
	check   *confinement
	key     cell.Key
	env     Env
}

var errNoTrial = errors.New("the check could not be tried")

// run gives what the check said inside, if it fares worse there.
func (t trial) run(ctx context.Context) (lack string, tried bool) {
	inside, err := t.once(ctx, func(ctx context.Context, call proc.Call, images []string) (string, string, error) {
		return t.check.box.Run(ctx, sandbox.Call{Call: call, Own: images})
	})
	if !exited(err) {
		return "", ctx.Err() == nil && !errors.Is(err, errNoTrial)
	}
	failure := err
	outside, err := t.once(ctx, func(ctx context.Context, call proc.Call, _ []string) (string, string, error) {
		return call.Run(ctx)
	})
	if ctx.Err() != nil || errors.Is(err, errNoTrial) {
		return "", false
	}
	// A module that the arm is yet to write is missing on both sides.
	unloaded := cannotLoad.FindString(inside)
	if unloaded != "" && withoutCopy(unloaded) != withoutCopy(cannotLoad.FindString(outside)) {
		return unloaded, true
	}
	if err == nil {
		return fmt.Sprintf("%v %s", failure, text.Tail(inside, 200)), true
	}
	return "", true
}

// withoutCopy leaves out of a complaint what differs from one copy of the workdir to the next.
func withoutCopy(complaint string) string { return cellFolder.ReplaceAllString(complaint, "") }

var cellFolder = regexp.MustCompile(`cell-\d+`)

type runCheck func(ctx context.Context, call proc.Call, images []string) (stdout, stderr string, err error)

func (t trial) once(ctx context.Context, run runCheck) (output string, err error) {
	fresh, err := t.setting.prepare(ctx, t.key, t.env)
	if err != nil {
		return "", errNoTrial
	}
	defer workdir.Discard(fresh.dir)
	of := t.setting.scene.Case(t.key.CaseID)
	copies := imageCopies{env: t.env}
	defer copies.remove()
	var paths []string
	if t.setting.scene.Images != "" {
		images, _ := readImages(of.Images) // a stored run's may be gone, and then both sides go without
		paths, _ = copies.write(images)
	}
	stdin, err := cellJSON(cell.Play{Key: t.key, Events: []cell.Event{}}, of, paths)
	if err != nil {
		return "", errNoTrial
	}
	ctx, cancel := t.env.withPatience(ctx)
	defer cancel()
	stdout, stderr, err := run(ctx, t.check.program.Call(fresh.dir, stdin), paths)
	return stdout + "\n" + stderr, err
}

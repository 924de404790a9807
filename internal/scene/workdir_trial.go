package scene

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/workdir"
)

// TrySandboxes tries a scene's sandboxed checks on one case. It says how a sandbox changes one, or gives "".
func TrySandboxes(ctx context.Context, s *Scene, key cell.Key, env Env) (change string, err error) {
	w, ok := s.base.(*workdirSetting)
	if !ok {
		return "", nil
	}
	return w.trySandboxes(ctx, key, env)
}

// trySandboxes finds a check that its sandbox changes. Such a check would pass or fail every arm alike.
// Each is tried once, on fresh copies with no arm's work in them, so that it is safe to run outside too.
// One whose axis has a sandbox of its own is never run outside that.
func (w *workdirSetting) trySandboxes(ctx context.Context, key cell.Key, env Env) (change string, err error) {
	for _, c := range w.confinements {
		if !c.confines() || c.axis.Sandbox != nil {
			continue
		}
		c.mu.Lock()
		if !c.tried {
			difference, err := trial{w, c, key, env}.run(ctx)
			c.difference, c.tried = env.Keys.FromError(difference), err == nil
		}
		if change == "" && c.difference != "" {
			change = c.axis.Place + ": " + c.difference
		}
		c.mu.Unlock()
	}
	return change, ctx.Err()
}

// A trial is one check on one case's fresh workdir.
type trial struct {
	setting *workdirSetting
	check   *confinement
	key     cell.Key
	env     Env
}

// run says how the check fared otherwise inside, or gives "". The error is for a check that could not be tried.
func (t trial) run(ctx context.Context) (difference string, err error) {
	inside, err := t.once(ctx, true)
	if err != nil {
		return "", err
	}
	outside, err := t.once(ctx, false)
	if err != nil || inside.differenceFrom(outside) == "" {
		return "", err
	}
	again, err := t.once(ctx, false)
	if err != nil || inside.differenceFrom(again) == "" {
		return "", err
	}
	// A flaky check may have been unlucky inside.
	inside, err = t.once(ctx, true)
	if err != nil || inside.differenceFrom(again) == "" {
		return "", err
	}
	// A score such as a timing is never the same twice, and no setting could make it so.
	if again.score != outside.score {
		outside.score = inside.score
	}
	return inside.differenceFrom(outside), nil
}

func (t trial) once(ctx context.Context, inside bool) (outcome, error) {
	fresh, err := t.setting.prepare(ctx, t.key, t.env)
	if err != nil {
		return outcome{}, err
	}
	defer workdir.Discard(fresh.dir)
	of := t.setting.scene.Case(t.key.CaseID)
	copies := imageCopies{env: t.env}
	defer copies.remove()
	var paths []string
	if t.setting.scene.Images != "" {
		images, _ := readImages(of.Images) // if they cannot be read, both sides go without
		paths, _ = copies.write(images)
	}
	stdin, err := cellJSON(cell.Play{Key: t.key, Events: []cell.Event{}}, of, paths)
	if err != nil {
		return outcome{}, err
	}
	call := t.check.program.Call(fresh.dir, stdin)
	run := call.Run
	if inside {
		if err := t.check.box.CutLinks(fresh.dir); err != nil {
			return outcome{}, err
		}
		run = func(ctx context.Context) (string, string, error) {
			return t.check.box.Run(ctx, sandbox.Call{Call: call, Own: paths})
		}
	}
	limited, cancel := t.env.withTimeFor(ctx, checkTraits{timed: true})
	defer cancel()
	stdout, stderr, err := run(limited)
	if _, noSandbox := errors.AsType[sandbox.Failure](err); noSandbox {
		return outcome{}, err
	}
	return outcomeOf(stdout, stderr, err, t.check.axis.Output == "score"), ctx.Err()
}

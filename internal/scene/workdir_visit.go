package scene

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/seal"
)

// A workCopy is one cell's own copy of the workdir.
type workCopy struct {
	dir     string
	putBack func() error // restores the checks' own files in it
}

// prepare makes a copy, and runs the setup in it.
func (w *workdirSetting) prepare(ctx context.Context, key cell.Key, env Env) (workCopy, error) {
	scratch, err := env.Scratch()
	if err != nil {
		return workCopy{}, err
	}
	if err := w.setup.Unchanged(); err != nil {
		return workCopy{}, err
	}
	dir, err := workdir.Copy(w.scene.Workdir.Path, scratch)
	if err != nil {
		return workCopy{}, &chat.Loss{
			Cause: "the workdir could not be copied: " + err.Error(),
			Way:   "free some space in " + os.TempDir() + ", or fix the folder",
			Fatal: true,
		}
	}
	if err := w.runSetup(ctx, dir, key, env); err != nil {
		workdir.Discard(dir)
		return workCopy{}, err
	}
	putBack, err := workdir.Hold(dir, w.guarded)
	if err != nil {
		workdir.Discard(dir)
		cause := "the check's files in the workdir cannot be read: " + err.Error()
		return workCopy{}, &chat.Loss{Cause: cause, Way: "fix the setup"}
	}
	return workCopy{dir: dir, putBack: putBack}, nil
}

func (w *workdirSetting) runSetup(ctx context.Context, dir string, key cell.Key, env Env) error {
	if w.scene.Setup == nil {
		return nil
	}
	c := w.scene.Case(key.CaseID)
	var argv []string
	for _, word := range w.setup.Anywhere {
		argv = append(argv, parseTemplate(word).fill(c.Row))
	}
	stdin, err := cellJSON(cell.Play{Key: key}, c, nil)
	if err != nil {
		return err
	}
	ctx, cancel := env.withPatience(ctx)
	defer cancel()
	_, stderr, err := proc.Run(ctx, dir, argv, stdin)
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	cause := fmt.Sprintf("the setup of the scene %s failed: %v", w.scene.Name, err)
	if words := text.Tail(env.Keys.FromError(stderr), 300); words != "" {
		cause += "; stderr ends: " + words
	}
	_, neverStarted := errors.AsType[proc.StartError](err)
	return &chat.Loss{Cause: cause, Way: "try the setup by hand, in a copy of the workdir", Fatal: neverStarted}
}

// A workdirVisit holds a copy until the cell is scored.
type workdirVisit struct {
	workCopy
	job      cell.Job
	env      Env
	editable []string
	before   workdir.Snapshot
	start    *workdir.Start   // nil unless the changes go to a run's folder
	unread   error            // why before is not whole
	history  *workdir.History // nil unless the arm has a sandbox
}

func (w *workdirSetting) Enter(ctx context.Context, job cell.Job, env Env) (Visit, error) {
	// A run has tried them before its first cell. A worker does so here.
	change, err := w.trySandboxes(ctx, job.Key, env)
	if err != nil {
		return nil, err
	}
	if change != "" {
		cause := "a sandbox changes a check: " + change
		return nil, &chat.Loss{Cause: cause, Way: OpenToCheck, Fatal: true, Misnamed: true}
	}
	fresh, err := w.prepare(ctx, job.Key, env)
	if err != nil {
		return nil, err
	}
	job.Dir = fresh.dir
	job.Editable, job.Guarded = w.scene.Editable, w.guarded
	v := &workdirVisit{workCopy: fresh, job: job, env: env, editable: w.scene.Editable}
	v.before, v.unread = workdir.Look(v.dir, v.editable)
	if env.RunDir != "" {
		v.start = w.startOf(v.dir, v.before)
	}
	if slices.Contains(w.sandboxedArms, job.Arm) {
		v.history, err = w.withholdHistory(ctx, v.dir, env)
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

func (w *workdirSetting) startOf(dir string, before workdir.Snapshot) *workdir.Start {
	start := workdir.NewStart(w.scene.Workdir.Path, before)
	if w.scene.Setup != nil {
		start.HoldSetup(dir, w.beforeSetup())
	}
	return start
}

// Originals are what the files that a play changed held when its arm began. It is nil if a run's folder lacks them.
func Originals(runDir string, play *cell.Play) *workdir.Originals {
	return workdir.LoadOriginals(runDir, taskName(play.Key), play.Changes)
}

// taskName leaves out the arm, which may have another name where its play is reused.
func taskName(key cell.Key) string { return seal.Hash(key.Scene, key.CaseID, strconv.Itoa(key.Seed)) }

// withholdHistory keeps an arm from the later commits, one of which may be the answer.
func (w *workdirSetting) withholdHistory(ctx context.Context, dir string, env Env) (*workdir.History, error) {
	ctx, cancel := env.withPatience(ctx)
	defer cancel()
	history, err := workdir.WithholdHistory(ctx, dir)
	if err == nil || errors.Is(err, context.Canceled) {
		return history, err
	}
	const cause = "the git history in the workdir of %s could not be kept from a sandboxed arm: %v"
	return nil, &chat.Loss{
		Cause: fmt.Sprintf(cause, w.scene.Name, err),
		Way:   "fix the error that git reports, or remove that repository from the workdir",
		Fatal: true,
	}
}

func (v *workdirVisit) Job() cell.Job { return v.job }

func (v *workdirVisit) Leave(play cell.Play, err error) (cell.Play, error) {
	play.Dir, play.PutBack = v.dir, v.putBack
	if err != nil {
		return play, err
	}
	workdir.Reopen(v.dir)
	if v.history != nil {
		v.history.GiveBack()
	}
	var changes []byte
	if v.unread == nil {
		changes = workdir.Changes(v.dir, v.editable, v.before, v.env.Keys.FromReply)
	}
	if v.editable != nil { // the checks get a second copy, with only these changes
		v.Close()
		play.Dir = ""
	}
	if v.env.RunDir == "" {
		play.Work = changes
	} else if changes != nil {
		play.Changes, err = workdir.Save(v.env.RunDir, changes)
		// Only a reader needs these, so a cell is not lost for want of them.
		_ = v.start.SaveOriginals(v.env.RunDir, taskName(v.job.Key), changes, v.env.Keys.FromReply)
	}
	return play, err
}

func (v *workdirVisit) Close() {
	if v.dir != "" {
		workdir.Discard(v.dir)
		v.dir = ""
	}
}

// revisit uses the play's own copy if that still stands, and else makes it again.
func (w *workdirSetting) revisit(ctx context.Context, play cell.Play, env Env) (revisit, error) {
	if !w.scene.GradesWork() {
		return revisit{}, nil
	}
	if play.Dir != "" {
		return revisit{dir: play.Dir, restore: workCopy{play.Dir, play.PutBack}.restore}, nil
	}
	rebuilt, err := w.rebuild(ctx, play, env)
	if err != nil {
		// Only the checks that need the copy go without a score.
		return revisit{restore: func() error { return err }}, ctx.Err()
	}
	return revisit{dir: rebuilt.dir, restore: rebuilt.restore, close: func() { workdir.Discard(rebuilt.dir) }}, nil
}

// rebuild makes a play's copy again from the changes that were kept.
func (w *workdirSetting) rebuild(ctx context.Context, play cell.Play, env Env) (rebuilt workCopy, err error) {
	changes := play.Work
	if changes == nil {
		changes, err = workdir.Load(env.RunDir, play.Changes)
		if err != nil {
			return workCopy{}, err
		}
	}
	rebuilt, err = w.prepare(ctx, play.Key, env)
	if err != nil {
		return workCopy{}, err
	}
	if err := workdir.Apply(rebuilt.dir, changes); err != nil {
		workdir.Discard(rebuilt.dir)
		return workCopy{}, err
	}
	return rebuilt, nil
}

func (c workCopy) restore() error {
	if err := c.putBack(); err != nil {
		return fmt.Errorf("the check's files could not be put back in the workdir: %w", err)
	}
	return nil
}

package cast

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
)

// Produce runs each benchmark that the plan's arms name, in a fresh folder under
// the run's. One that finished is never run again: that would be a second roll.
func (c *Cast) Produce(ctx context.Context, dir string, started bool) error {
	twins := map[string]int{}
	for _, a := range c.plan.Arms {
		if !a.Produces() {
			continue
		}
		twins[a.Hash]++
		stem := filepath.Join(dir, "produced", fmt.Sprintf("%s-%d", a.Hash[:12], twins[a.Hash]))
		if !disk.Exists(stem) && started {
			return fault.At(text.Path(stem), "is gone, and the run has started on the results that it held").
				Hint("restore it; or move the run's folder away and start again, which under a gate spends an attempt")
		} else if !disk.Exists(stem) {
			if err := c.produce(ctx, a, stem); err != nil {
				return err
			}
		}
		source, err := plan.ReadSource(a.Spec, filepath.Join(stem, "out"))
		if err != nil {
			return fault.Within(a.Spec.Place+".produce", err)
		}
		c.replays[a] = c.newReplay(a, source)
	}
	return nil
}

// Shown is the failure of a benchmark that left readable results. Were running
// it again free, a benchmark that fails on a low score would keep only its luck.
type Shown struct{ *chat.Loss }

func (s Shown) Unwrap() error { return s.Loss }

// produce works under another name, and takes stem only when it has succeeded.
func (c *Cast) produce(ctx context.Context, a *arm.Arm, stem string) error {
	work := stem + "-unfinished-" + rand.Text()[:6]
	system, out := filepath.Join(work, "system.md"), filepath.Join(work, "out")
	if err := c.plan.MakeRuns(); err != nil {
		return err
	}
	if err := disk.Write(system, []byte(a.System)); err != nil {
		return err
	}
	var argv []string
	for _, word := range a.Spec.Produce {
		argv = append(argv, strings.NewReplacer("{{system_file}}", system, "{{out}}", out).Replace(word))
	}
	c.say(fmt.Sprintf("producing the results of %s with %s", a.Name, a.Spec.Produce[0]))
	var log proc.Log
	cmd, err := proc.Command(ctx, a.Spec.Dir, argv)
	if err == nil {
		cmd.Stdout, cmd.Stderr = &log, &log
		if err = cmd.Start(); err == nil {
			err = proc.Wait(cmd)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if edited := a.Unchanged(); edited != nil {
		return edited
	}
	way := "try the command by hand, in " + text.Path(a.Spec.Dir)
	if err == nil && !disk.Exists(out) {
		err, way = fault.New("it wrote nothing at {{out}}"), "have it write its results there, as a file or a folder"
	}
	if err != nil {
		cause := fmt.Sprintf("producing the results of %s failed: %v", a.Name, err)
		if words := text.Tail(c.pool.Keys.FromError(log.String()), 400); words != "" {
			cause += "; its output ends: " + words
		}
		loss := &chat.Loss{Cause: cause, Way: way, Fatal: true}
		if shown, _ := plan.ReadSource(a.Spec, out); shown != nil { // what cannot be read has shown nothing
			loss.Way = "it wrote results all the same, which counts as a try. If that exit only means a low score, wrap the command so that it exits 0"
			return Shown{loss}
		}
		return loss
	}
	return os.Rename(work, stem)
}

package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/comment"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

var errNoSpec = fault.New("a comment belongs to a spec").Hint("give its path, as in --comment specs/guard.cue")

// printOutputs prints the action's outputs as GITHUB_OUTPUT takes them. An arm's name has no line break.
// It takes record.json at its word, since run has just written or mended it.
func printOutputs(t *terminal, dir string) error {
	rec, err := results.ReadRecord(dir)
	if err != nil {
		return err
	}
	t.raw(fmt.Appendf(nil, "verdict=%s\ndir=%s\n", rec.Verdict, dir))
	mayBeActedOn := rec.Verdict == verdict.Accepted && !stamp.Has(rec.Stamps, stamp.Simulated)
	if mayBeActedOn && rec.Chosen != "" {
		t.raw(fmt.Appendf(nil, "chosen=%s\n", rec.Chosen))
	}
	return nil
}

func commentOnRun(t *terminal, cmd *cobra.Command, spec, word string) error {
	if spec == "" {
		return errNoSpec
	}
	var run *report.Run
	path, err := findRun(t, cmd, word)
	if err == nil {
		run, err = comment.Open(spec, path)
	}
	if err != nil {
		// An earlier verdict must not stay in the place of one that cannot be shown.
		return errors.Join(err, keepComment(cmd.Context(), t, spec, comment.Failed))
	}
	return keepComment(cmd.Context(), t, spec, comment.Of(run))
}

func commentWithoutRun(ctx context.Context, t *terminal, spec, why string) error {
	if spec == "" {
		return errNoSpec
	}
	bodies := map[string]comment.Body{
		"started": comment.Started,
		"held":    comment.HeldAtRecheck,
		"failed":  comment.Failed,
	}
	body, known := bodies[why]
	if !known {
		return fault.New("--no-run cannot be %q", why).Hint("the choices are started, held, failed")
	}
	return keepComment(ctx, t, spec, body)
}

func keepComment(ctx context.Context, t *terminal, spec string, body comment.Body) error {
	address, err := comment.Keep(ctx, spec, body)
	if skipped, is := errors.AsType[comment.Skipped](err); is {
		t.noted(skipped.Error())
		return nil
	}
	if err == nil {
		t.printf("comment: %s\n", address)
	}
	return err
}

package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

// runFlags are the flags of run.
type runFlags struct {
	out, note                        string
	dryRun, try, diagnostic, relabel bool
	continues, fresh                 bool
}

// runCommand plays on this machine if the engine is nil.
func runCommand(t *terminal, e Engine) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run SPEC",
		Short: "Run a spec, and give the verdict",
		Long: `Run has each arm of SPEC answer each case, scores the answers, and compares the candidates with the
incumbent. If the spec has a frozen gate, its rules give the verdict. With no gate, run only measures.

If a run stops, the same command resumes it. If it has its verdict, the same command prints that
again, and makes no call.

` + exitHelp,
		Example: "  masterwork run dev.cue --try\n" +
			"  masterwork run dev.cue --note \"shorter prompt\"\n" +
			"  masterwork run trial.cue --require ACCEPTED",
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return runSpec(t, e, cmd, args[0], f) },
	}
	flags := cmd.Flags()
	dryRunFlag(cmd, &f.dryRun)
	if e == nil {
		flags.BoolVar(&f.try, "try", false, "play each scene's first three cases, and show replies and scores")
	} else {
		cmd.Example = "  masterwork-temporal run trial.cue --address temporal:7233"
	}
	flags.BoolVar(&f.diagnostic, "diagnostic", false,
		"ignore the gate, and only measure; a gate can then no longer use these cases")
	flags.BoolVar(&f.relabel, "relabel", false,
		"have the judge replace every label, which stamps the run; after a verdict it makes the run DIAGNOSTIC")
	flags.BoolVar(&f.continues, "continue", false, "go on with a candidate that was stopped for having little chance")
	flags.BoolVar(&f.fresh, "fresh", false, "ask for every reply again, and reuse none; a gate refuses this")
	flags.StringVar(&f.note, "note", "", "keep a line of `TEXT` with the run, which log and view show")
	flags.String("require", "", "exit 0 only if the run is `ACCEPTED`, and not simulated")
	jsonFlag(t, cmd, "the record")
	runsDirFlag(cmd, &f.out)
	return cmd
}

func runSpec(t *terminal, e Engine, cmd *cobra.Command, spec string, f runFlags) error {
	ctx, opt := cmd.Context(), t.options(f.out)
	opt.Diagnostic = f.diagnostic
	opt.Relabel = f.relabel
	opt.Continue = f.continues
	opt.Fresh = f.fresh
	opt.RunNote = f.note
	opt.Carrier = e
	mustAccept, err := required(cmd)
	switch {
	case err != nil:
		return err
	case f.try && f.dryRun, mustAccept && (f.try || f.dryRun):
		return fault.New("--try, --dry-run and --require do not go together").
			Hint("--try and --dry-run reach no verdict; use one flag at a time")
	case f.try:
		return trySpec(ctx, t, spec, opt)
	case f.dryRun:
		return dryRun(ctx, t, spec, opt)
	}
	if e != nil {
		disconnect, err := e.Connect(ctx, t.noted)
		if err != nil {
			return err
		}
		defer disconnect()
	}
	result, err := runner.Run(ctx, spec, opt)
	writeStepSummary(t, result)
	if err := endRun(t, result, err); err != nil {
		return err
	}
	if mustAccept {
		return requireAccepted(t, result.Record)
	}
	return nil
}

// endRun prints a run's result, and returns its exit code unless that is 0.
func endRun(t *terminal, result *runner.Result, err error) error {
	if result == nil || err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	if err := printResult(t, result); err != nil {
		return err
	}
	if err != nil {
		return exitInterrupted
	}
	if code := exitFor(result.Record.Verdict); code != exitOK {
		return code
	}
	return nil
}

func requireAccepted(t *terminal, rec *results.Record) error {
	switch {
	case rec.Verdict != verdict.Accepted:
		t.note("--require ACCEPTED is not met: only a run under a frozen gate can be accepted")
	case stamp.Has(rec.Stamps, stamp.Simulated):
		t.note("--require ACCEPTED is not met: the run is simulated; put a real model in the spec")
	default:
		return nil
	}
	return exitHeld
}

package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/try"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// runCommand plays on this machine if the engine is nil.
func runCommand(t *terminal, e Engine) *cobra.Command {
	var out string
	var dryRun, taste, diagnostic, relabel, asJSON bool
	cmd := &cobra.Command{
		Use:   "run SPEC",
		Short: "Play a spec's grid and give the verdict",
		Long: "Run checks the purpose, the gate and the seals, plays every cell, and gives the verdict.\n" +
			"The same command resumes a run that stopped, and repeats a verdict without a call.\n\n" + exitHelp,
		Example: "  masterwork run dev.cue --try\n  masterwork run trial.cue --require ACCEPTED",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opt := t.options(out)
			opt.Diagnostic, opt.Relabel, opt.Carrier = diagnostic, relabel, e
			required, err := required(cmd)
			switch {
			case err != nil:
				return err
			case taste && dryRun, required && (taste || dryRun):
				return fault.New("--try, --dry-run and --require do not go together").Hint("--try and --dry-run reach no verdict; use one flag at a time")
			case taste:
				return t.try(cmd.Context(), args[0], out, asJSON)
			case dryRun:
				return t.dryRun(cmd.Context(), args[0], opt, asJSON)
			}
			if e != nil {
				disconnect, err := e.Connect(cmd.Context(), t.noted)
				if err != nil {
					return err
				}
				defer disconnect()
			}
			result, err := runner.Run(cmd.Context(), args[0], opt)
			t.stepSummary(result)
			if err = t.ended(result, err, asJSON); err == nil && required {
				return t.require(result.Record)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&dryRun, "dry-run", false, "make every check, and show the calls and cost to come")
	if e == nil {
		flags.BoolVar(&taste, "try", false, "play each scene's first three cases, and show replies and scores")
	} else {
		cmd.Example = "  masterwork-temporal run trial.cue --address temporal:7233"
	}
	flags.BoolVar(&diagnostic, "diagnostic", false, "ignore the gate and decide nothing; the cases then count as seen")
	flags.BoolVar(&relabel, "relabel", false, "have the judge replace every label, which stamps the run; after a verdict it makes the run DIAGNOSTIC")
	flags.String("require", "", "exit 0 only if the run is `ACCEPTED`, and not simulated")
	flags.BoolVar(&asJSON, "json", false, "print the record as JSON")
	outFlag(cmd, &out)
	return cmd
}

// ended prints a run's result, and returns its exit code unless that is 0.
func (t *terminal) ended(result *runner.Result, err error, asJSON bool) error {
	if result == nil || err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	if err := t.result(result, asJSON); err != nil {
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

func (t *terminal) require(rec *results.Record) error {
	switch {
	case rec.Verdict != verdict.Accepted:
		t.note("--require ACCEPTED is not met: only a run under a frozen gate can be accepted")
	case slices.Contains(rec.Stamps, "simulated"):
		t.note("--require ACCEPTED is not met: the run is simulated; put a real model in the spec")
	default:
		return nil
	}
	return exitHeld
}

func (t *terminal) dryRun(ctx context.Context, path string, opt runner.Options, asJSON bool) error {
	spec, err := specs.Load(path)
	if err != nil {
		return err
	}
	f, err := runner.DryRun(ctx, spec, opt)
	if err != nil {
		return err
	}
	switch {
	case asJSON:
		err = t.json(f)
	case f.Record == nil:
		t.forecast(f)
	case f.Record.Verdict.Held():
		t.hold(&verdict.Hold{Verdict: f.Record.Verdict, Reason: f.Record.Reason, Next: f.Record.Next})
	default:
		t.printf("%s has its verdict already, and running it again makes 0 calls.\n", f.Run)
	}
	if err == nil && f.Record != nil && f.Record.Verdict.Held() {
		return exitHeld
	}
	return err
}

func (t *terminal) forecast(f *runner.Forecast) {
	t.printf("%s passes every check that needs no model.\n%s to come, for a grid of %s", f.Run, text.Count(f.Calls, "call"), text.Count(f.Cells, "cell"))
	t.printf(".\n")
	if f.CeremonyCalls > 0 {
		t.printf("%d of them are turns of ceremony, which the costs leave out.\n", f.CeremonyCalls)
	}
	if f.Looks > 1 {
		t.printf("Any of its %d looks may stop it sooner.\n", f.Looks)
	}
	t.printf("\n")
	table := [][]string{{"arm", "calls", "tokens", "cost", "from"}}
	for _, a := range f.Arms {
		tokens, cost := "unknown", "unknown"
		if a.Tokens != nil {
			tokens = strconv.FormatFloat(*a.Tokens, 'f', 0, 64)
		}
		if a.Cost != nil {
			cost = "about $" + text.Number(*a.Cost)
		}
		table = append(table, []string{a.Arm, strconv.Itoa(a.Calls), tokens, cost, a.Basis})
	}
	t.table(table)
	t.labelled("stamps: ", strings.Join(f.Stamps, ", "))
}

func (t *terminal) try(ctx context.Context, spec, out string, asJSON bool) error {
	cells := []try.Cell{}
	err := try.Try(ctx, spec, out, t.noted, func(c try.Cell) {
		if !asJSON {
			t.tried(c, cells)
		}
		cells = append(cells, c)
	})
	hold, held := errors.AsType[*verdict.Hold](err)
	if asJSON && held {
		t.note(hold.Error())
		err = exitHeld
	}
	if asJSON && (held || err == nil) {
		return errors.Join(t.json(map[string]any{"format": results.Format, "cells": cells}), err)
	}
	if err == nil {
		t.printf("This was a try, and has no verdict. A gated run leaves these cases out of its units.\n")
	}
	return err
}

func (t *terminal) tried(c try.Cell, before []try.Cell) {
	if len(before) == 0 || before[0].Arm == c.Arm {
		t.printf("%s, seed %d\n  %s\n", strings.TrimSuffix(c.Scene+"/"+c.CaseID, "/"), c.Seed, text.Head(c.Input, 400))
	}
	name := c.Arm
	if c.Simulated {
		name += " (simulated)"
	}
	if c.Status != cell.Done {
		t.printf("  %s: %s: %s\n\n", name, c.Status, c.Reason)
		return
	}
	t.printf("  %s: %s\n", name, text.Excerpt(c.Text))
	for _, call := range trace.Calls(c.Events) {
		t.printf("    > %s %s -> %s\n", call.Tool, text.Head(call.Arguments, 60), text.Head(call.Result, 60))
	}
	t.labelled("    ", c.Reason)
	for _, s := range c.Scores {
		if !cell.BuiltIn(s.Axis) {
			t.printf("    %s\n", strings.TrimSpace(s.Axis+" = "+strings.TrimSuffix(conclude.Value(s.Value), ".000")+"  "+c.Explained[s.Axis]+strings.TrimPrefix(s.Label+": "+s.Why, ": ")))
		}
	}
	t.printf("\n")
}

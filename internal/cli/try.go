package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

func trySpec(ctx context.Context, t *terminal, spec string, opt runner.Options, asJSON bool) error {
	cells := []runner.Tried{}
	err := runner.Try(ctx, spec, opt, func(c runner.Tried) {
		if !asJSON {
			printTried(t, c, cells)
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
	isNew := func(c runner.Tried) bool { return !c.Receipt.Reused() }
	if !asJSON && len(cells) > 0 && !slices.ContainsFunc(cells, isNew) {
		t.printf("Every play was stored, so this did not check whether a model has changed. --fresh plays anew.\n")
	}
	if err == nil {
		t.printf("This was a try, and has no verdict. A gated run leaves these cases out of its units.\n")
	}
	return err
}

func printTried(t *terminal, c runner.Tried, before []runner.Tried) {
	if len(before) == 0 || before[0].Arm == c.Arm {
		t.printf("%s, seed %d\n  %s\n", strings.TrimSuffix(c.Scene+"/"+c.CaseID, "/"), c.Seed, text.Head(c.Input, 400))
		for _, path := range c.ImageFiles {
			t.printf("  image: %s\n", path)
		}
	}
	name := c.Arm
	if c.Simulated {
		name += " (simulated)"
	}
	if c.Receipt.Reused() {
		name += " (reused)"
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
			value := strings.TrimSuffix(conclude.Value(s.Value), ".000")
			remark := c.Explained[s.Axis] + strings.TrimPrefix(s.Label+": "+s.Why, ": ")
			t.printf("    %s\n", strings.TrimSpace(s.Axis+" = "+value+"  "+remark))
		}
	}
	t.printf("\n")
}

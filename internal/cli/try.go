package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

func trySpec(ctx context.Context, t *terminal, spec string, opt runner.Options) error {
	cells := []runner.Tried{}
	err := runner.Try(ctx, spec, opt, func(c runner.Tried) {
		if !t.asJSON {
			printTried(t, c, cells)
		}
		cells = append(cells, c)
	})
	hold, held := errors.AsType[*verdict.Hold](err)
	if t.asJSON && held {
		t.note(hold.Error())
		err = exitHeld
	}
	if t.asJSON && (held || err == nil) {
		return errors.Join(t.jsonObject(fields{"cells": cells}), err)
	}
	isNew := func(c runner.Tried) bool { return !c.Receipt.Reused() }
	if !t.asJSON && len(cells) > 0 && !slices.ContainsFunc(cells, isNew) {
		t.printf("Every play was reused, so this did not check whether a model has changed. " +
			"Add --fresh to play them again.\n")
	}
	if err == nil {
		t.printf("--try gives no verdict. You have now seen these cases, so a run under a gate will leave them out.\n")
	}
	return err
}

func printTried(t *terminal, c runner.Tried, before []runner.Tried) {
	if len(before) == 0 || before[0].Arm == c.Arm {
		t.printf("%s, seed %d\n", strings.TrimSuffix(c.Scene+"/"+c.CaseID, "/"), c.Seed)
		if c.Conversation == nil { // otherwise each arm has its own opening
			t.printf("  %s\n", text.Head(c.Input, 400))
		}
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
	if c.Conversation != nil {
		t.printf("  %s:\n", name)
		printConversation(t, &c.Play)
	} else {
		t.printf("  %s: %s\n", name, text.Excerpt(c.Text))
		for _, call := range trace.Calls(c.Events) {
			printCall(t, call)
		}
	}
	for _, load := range c.SkillLoads {
		t.printf("    loaded %s\n", text.Head(strings.TrimSuffix(load.Skill+"/"+load.File, "/"), 120))
	}
	t.labelled("    ", c.Reason)
	for _, s := range c.Scores {
		if !cell.BuiltIn(s.Axis) {
			value := strings.TrimSuffix(conclude.Value(s.Value), ".000")
			remark := c.Explained[s.Axis] + strings.TrimPrefix(s.Label+": "+s.Why, ": ")
			line := strings.TrimSpace(s.Axis + " = " + value + "  " + remark)
			t.printf("    %s\n", strings.ReplaceAll(line, "\n", "\n      "))
		}
	}
	t.printf("\n")
}

func printCall(t *terminal, call trace.Call) {
	t.printf("    > %s %s -> %s\n", call.Tool, text.Head(call.Arguments, 60), text.Head(call.Result, 60))
}

// printConversation shows both sides and the arm's calls, in the order that they came.
func printConversation(t *terminal, play *cell.Play) {
	calls := map[int]trace.Call{}
	for _, call := range trace.Calls(play.Events) {
		calls[call.Step] = call
	}
	for step, e := range play.Events {
		call, isCall := calls[step]
		saysGoodbye := step == len(play.Events)-1 && e.Role == chat.User
		switch {
		case isCall:
			printCall(t, call)
		case slices.Contains(play.Conversation.UserTurns, step), saysGoodbye:
			t.printf("    user: %s\n", text.Head(e.Content, 400))
		case slices.Contains(play.Conversation.Replies, step):
			t.printf("    arm:  %s\n", text.Head(e.Content, 400))
		}
	}
}

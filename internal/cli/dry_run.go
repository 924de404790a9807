package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

func dryRun(ctx context.Context, t *terminal, path string, opt runner.Options) error {
	spec, err := specs.Load(path)
	if err != nil {
		return err
	}
	f, err := runner.DryRun(ctx, spec, opt)
	return showForecast(t, f, err)
}

// showForecast prints what a dry run gave, or passes its error on.
func showForecast(t *terminal, f *runner.Forecast, err error) error {
	if err != nil {
		return err
	}
	switch {
	case t.asJSON:
		err = t.json(withHold(f))
	case f.Record == nil:
		printForecast(t, f)
	case f.Record.Verdict.Held():
		printHold(t, &verdict.Hold{Verdict: f.Record.Verdict, Reason: f.Record.Reason, Next: f.Record.Next})
	default:
		t.printf("%s has its verdict already, and running it again makes 0 calls.\n", f.Run)
	}
	if err == nil && f.Record != nil && f.Record.Verdict.Held() {
		return exitHeld
	}
	return err
}

// withHold puts a hold's fields at the top, where every other command has them.
func withHold(f *runner.Forecast) any {
	if f.Record == nil || !f.Record.Verdict.Held() {
		return f
	}
	return struct {
		*runner.Forecast
		Verdict verdict.Verdict `json:"verdict"`
		Reason  string          `json:"reason"`
		Next    string          `json:"next"`
	}{f, f.Record.Verdict, f.Record.Reason, f.Record.Next}
}

func printForecast(t *terminal, f *runner.Forecast) {
	t.printf("%s passes every check that needs no model.\n", f.Run)
	if f.Cells == 0 {
		t.printf("%s to come.\n", text.Count(f.Calls, "call"))
	} else {
		t.printf("%s to come, for a grid of %s.\n", text.Count(f.Calls, "call"), text.Count(f.Cells, "cell"))
	}
	if f.CeremonyCalls > 0 && f.CeremonyCalls < f.Calls {
		t.printf("%d of the calls are for a ceremony, and are not in the costs.\n", f.CeremonyCalls)
	}
	if f.Reused > 0 {
		t.printf("%d of its cells have stored plays, which are reused unless a model has changed.\n", f.Reused)
	}
	if f.AuditLabels > 0 {
		t.printf("The run will wait for people to give up to %s, "+
			"to audit the judge.\n", text.Count(f.AuditLabels, "label"))
	}
	switch {
	case f.InTurn:
		t.printf("The candidates play in turn until one is accepted, so the run may take fewer calls.\n")
	case f.MayStop:
		t.printf("The run may stop sooner, after any unit.\n")
	case f.Looks > 1:
		t.printf("The run may stop sooner, at any of its %d looks.\n", f.Looks)
	}
	printOutlays(t, f.Arms)
	t.labelled("stamps: ", strings.Join(f.Stamps, ", "))
}

func printOutlays(t *terminal, outlays []runner.Outlay) {
	if len(outlays) == 0 {
		return
	}
	t.printf("\n")
	table := [][]string{{"arm", "calls", "tokens", "cost", "from"}}
	for _, a := range outlays {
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
}

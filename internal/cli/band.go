package cli

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/band"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

func bandCommand(t *terminal) *cobra.Command {
	var out string
	var seeds int
	var onlyForecast bool
	cmd := &cobra.Command{
		Use:   "band SPEC",
		Short: "Measure the noise, and see how many cases you need",
		Long: `Band runs the incumbent alone, to see how much its scores vary by chance. That run is the pilot.
For each axis, band prints the size of that noise, and how many cases it takes to show a given gain.
It ends with a gate that you can paste.

A pilot uses none of the gate's attempts, and its cases can still be used for the verdict.`,
		Example: "  masterwork band trial.cue",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("seeds") && seeds < 2 {
				return fault.New("--seeds cannot be %d", seeds).Hint("measuring noise takes two seeds or more")
			}
			if onlyForecast {
				f, err := band.DryRun(cmd.Context(), args[0], seeds, t.options(out))
				return showForecast(t, f, err)
			}
			a, err := band.Advise(cmd.Context(), args[0], seeds, t.options(out))
			switch {
			case a == nil:
				return err
			case err != nil || a.Run.Record.Verdict.Held():
				return endRun(t, a.Run, err)
			case t.asJSON:
				a.Spec, a.Gate, a.Pilot = text.Path(a.Spec), text.Path(a.Gate), text.Path(a.Pilot)
				return t.jsonObject(fields{"advice": a, "record": a.Run.Record})
			}
			printAdvice(t, a)
			printGateToPaste(t, a)
			return nil
		},
	}
	cmd.Flags().IntVar(&seeds, "seeds", 0, "play `N` seeds (default: as many as the spec, and at least 2)")
	dryRunFlag(cmd, &onlyForecast)
	jsonFlag(t, cmd, "the advice and the pilot's record")
	runsDirFlag(cmd, &out)
	return cmd
}

func printAdvice(t *terminal, a *band.Advice) {
	rec := a.Run.Record
	t.printf("The pilot is in %s: %s of the incumbent (%s).\n",
		text.Path(a.Pilot), text.Count(rec.Cells.Done, "cell"), strings.Join(rec.Stamps, ", "))
	for _, w := range rec.Warnings {
		t.labelled("warning: ", w)
	}
	bands := [][]string{{"axis", "units", "band", "without a pilot", "suggested beats_by", "suggested holds_within"}}
	sizes := [][]string{{"axis", "true gain", "units, with the pilot's band", "units, with the widest band"}}
	for _, axis := range a.Axes {
		amount := func(x float64) string {
			if x == 0 {
				return "none fits"
			}
			return conclude.Amount(x, axis.Unbounded())
		}
		margin := amount(axis.Margin)
		if axis.Margin > 0 {
			margin += " (an unchanged arm passes about " + often(axis.Unchanged) + " of the time)"
		}
		units := strconv.Itoa(axis.Units)
		bands = append(bands, []string{
			axis.Name, units, amount(axis.Band), amount(axis.Ceiling), amount(axis.Threshold), margin,
		})
		for _, g := range axis.Gains {
			atPilot, atCeiling := strconv.Itoa(g.AtPilot), strconv.Itoa(g.AtCeiling)
			sizes = append(sizes, []string{axis.Name, amount(g.Size), atPilot, atCeiling})
		}
	}
	t.printf("\n")
	t.table(bands)
	for _, axis := range a.Axes {
		if axis.Pairwise {
			t.printf("\nA pilot has no candidate to compare with the incumbent, "+
				"so %s gets the widest band.\n", axis.Name)
		}
	}
	t.printf("\nHow many units you need to detect a gain four times in five, with %s.\n"+
		"Expect a number between the two columns: a pilot has one arm, and two arms differ more.\n\n",
		text.Count(a.Attempts, "attempt"))
	t.table(sizes)
}

func printGateToPaste(t *terminal, a *band.Advice) {
	t.printf("\nA gate to paste into %s:\n\npilot: %q\n", text.Path(a.Gate), disk.Rel(filepath.Dir(a.Gate), a.Pilot))
	if a.Standing {
		t.printf("standing: true\n")
	} else {
		t.printf("attempts: %d\n", a.Attempts)
	}
	if a.Unit.Kind == "column" {
		t.printf("unit: column: %q\n", a.Unit.Column)
	} else if a.Unit.Kind != "case" {
		t.printf("unit: %q\n", a.Unit.Kind)
	}
	t.printf("rules: {\n")
	for i, axis := range a.Axes {
		// One axis is to improve, and the scenes' others are to hold.
		name, test, amount := "better", "beats_by", axis.Threshold
		improves := i == 0 && !a.Standing
		if !improves {
			name, test, amount = strconv.Quote(axis.Name+"_holds"), "holds_within", axis.Margin
		}
		value := conclude.Amount(amount, axis.Unbounded())
		if axis.Unbounded() {
			value = strconv.Quote(value)
		}
		if amount == 0 && improves {
			test, value = "beats", `"noise"`
		}
		if improves || amount > 0 && !axis.Unbounded() && !axis.FromServer {
			t.printf("\t%s: {axis: %q, %s: %s}\n", name, axis.Name, test, value)
		}
	}
	next := text.Command("freeze", text.Path(a.Spec))
	if !a.Named {
		next = fmt.Sprintf("add gate: %q to the spec, then %s", disk.Rel(filepath.Dir(a.Spec), a.Gate), next)
	}
	t.printf("}\n\nnext: %s\n", next)
}

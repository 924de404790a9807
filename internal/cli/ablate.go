package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/ablate"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
)

func ablateCommand(t *terminal) *cobra.Command {
	var out string
	var margin float64
	var onlyForecast bool
	cmd := &cobra.Command{
		Use:   "ablate SPEC FILE",
		Short: "Find the sections of a prompt, guide or skill that can go",
		Long: `Ablate runs the incumbent without each Markdown section of FILE in turn, on half of the cases.
FILE is the incumbent's system text, a file of its overlay, or one of its skills.

It then writes a shorter file, with a spec and a gate that test it on the other half.
It changes none of your files.`,
		Example: "  masterwork ablate agent.cue AGENTS.md",
		Args:    takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			opt := ablate.Options{Options: t.options(out), Margin: margin}
			a, err := ablate.Open(cmd.Context(), args[0], args[1], opt)
			if err != nil {
				return err
			}
			defer a.Close()
			if onlyForecast {
				f, err := a.DryRun(cmd.Context())
				if err != nil {
					return err
				}
				t.noted("these calls test dropping one section at a time. " +
					"Each set of sections that is then dropped together adds one more arm")
				return showForecast(t, f, nil)
			}
			o, err := a.Run(cmd.Context())
			if err != nil {
				return err
			}
			if t.asJSON {
				return t.json(o)
			}
			printAblation(t, o)
			return nil
		},
	}
	cmd.Flags().Float64Var(&margin, "margin", ablate.DefaultMargin,
		"the loss that you would accept, as a `SHARE` of each axis's range")
	dryRunFlag(cmd, &onlyForecast)
	jsonFlag(t, cmd, "the outcome")
	runsDirFlag(cmd, &out)
	return cmd
}

func printAblation(t *terminal, o *ablate.Outcome) {
	t.printf("Dropping one section of %s at a time, on %s, with a margin of %g:\n",
		o.File, text.Count(o.UnitsPlayed, "unit"), o.Margin)
	table := [][]string{{"section", "tokens", "axis", "effect", "interval", "finding", "decision"}}
	for _, s := range o.Sections {
		label := []string{strconv.Itoa(s.Number) + " " + text.Head(s.Title, 40), "~" + strconv.Itoa(s.Tokens)}
		table = append(table, trialRows(label, s.Trial, fateOf(s))...)
	}
	t.table(table)
	if len(o.Together) > 0 {
		t.printf("\nSections dropped together:\n")
		table = [][]string{{"sections", "axis", "effect", "interval", "finding"}}
		for _, trial := range o.Together {
			table = append(table, trialRows([]string{joinNumbers(trial.Without)}, trial)...)
		}
		t.table(table)
	}
	t.printf("\n%s\n", stamped(string(o.Verdict), o.Stamps))
	t.labelled("  ", o.Reason)
	if w := o.Written; w != nil {
		t.labelled("wrote: ", w.File+", "+w.Spec+" and "+w.Gate)
	}
	t.labelled("next: ", o.Next)
}

// trialRows has a row for each axis. The first of them also has the label, the finding and what follows that.
func trialRows(label []string, trial ablate.Trial, after ...string) (rows [][]string) {
	ending := append([]string{strings.ReplaceAll(string(trial.Finding), "_", " ")}, after...)
	for _, effect := range trial.Effects {
		measured := []string{effect.Axis, conclude.Estimate(effect), conclude.Interval(effect)}
		rows = append(rows, slices.Concat(label, measured, ending))
		label, ending = make([]string, len(label)), make([]string, len(ending))
	}
	if rows == nil {
		rows = append(rows, slices.Concat(label, []string{"-", "-", "-"}, ending))
	}
	return rows
}

func fateOf(s ablate.Section) string {
	switch {
	case s.Dropped:
		return "left out"
	case s.Finding.MayGo():
		return "kept: may overlap another section"
	}
	return "kept"
}

func joinNumbers(numbers []int) string {
	var words []string
	for _, n := range numbers {
		words = append(words, strconv.Itoa(n))
	}
	return strings.Join(words, ",")
}

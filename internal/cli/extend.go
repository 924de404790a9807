package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/extend"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

func extendCommand(t *terminal) *cobra.Command {
	opt := extend.Options{Note: t.noted}
	cmd := &cobra.Command{
		Use:   "extend SPEC",
		Short: "Give more cases to a run that ended UNRESOLVED",
		Long: `Extend gives more cases to a run that ended UNRESOLVED. The gate must have method: "running".
The next masterwork run plays only the new cases, and uses no new attempt. Extend makes no call.

It takes cases from the gate's reserve. With none left, it takes the cases that you have added to the
scenes, and the run is stamped extended. It refuses changed arms, and cases that were changed or run.`,
		Example: "  masterwork extend trial.cue\n  masterwork extend trial.cue --units 50",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("units") && (opt.Units < 1 || opt.Reserve) {
				return fault.New("--units must be 1 or more, and does not go with --reserve").Hint("leave it out")
			}
			e, err := extend.Extend(cmd.Context(), args[0], opt)
			if err != nil {
				return err
			}
			if t.asJSON {
				return t.jsonObject(fields{
					"run": e.Run, "arms": e.Arms, "planned": e.Planned, "units_before": e.Before,
					"units_added": len(e.Units), "cases_added": len(e.Added), "reserve": e.Left, "next": e.Next,
				})
			}
			printExtended(t, e)
			return nil
		},
	}
	cmd.Flags().IntVar(&opt.Units, "units", 0, "add `N` units, in whole seeds for scenes without cases; "+
		"the default is as many as were planned from the reserve, or all that were added")
	cmd.Flags().BoolVar(&opt.Reserve, "reserve", false,
		"only put the added cases in the gate's reserve, for a later attempt")
	jsonFlag(t, cmd, "what was added")
	runsDirFlag(cmd, &opt.Out)
	return cmd
}

func printExtended(t *terminal, e *extend.Extended) {
	if len(e.Units) > 0 {
		t.printf("extended %s by %s, from %d to %d (%d planned), for %s.\n", e.Run, text.Count(len(e.Units), "unit"),
			e.Before, e.Before+len(e.Units), e.Planned, strings.Join(e.Arms, " and "))
	}
	if len(e.Added) > 0 {
		t.printf("The lock has gained %s. A run that plays any of them is stamped extended.\n",
			text.Count(len(e.Added), "case"))
	}
	t.printf("%s.\n\n", conclude.Reserve(e.Left))
	t.printf("next: %s\n", e.Next)
}

package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
)

func rescoreCommand(t *terminal) *cobra.Command {
	var spec, out string
	var onlyForecast bool
	cmd := &cobra.Command{
		Use:   "rescore RUN",
		Short: "Score a run's replies again, after you changed a check",
		Long: `Rescore scores a run's stored replies with the checks that the spec has now, and shows the old and
new scores side by side. It calls no arm. If the spec has a judge, that is asked for any new labels.

The run stays as it is. The result is a new run beside it, which is always DIAGNOSTIC.`,
		Example: "  masterwork rescore runs/terse-1f0c9a52b7de",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if onlyForecast {
				f, err := runner.DryRunRescore(cmd.Context(), args[0], spec, t.options(out))
				return showForecast(t, f, err)
			}
			result, err := runner.Rescore(cmd.Context(), args[0], spec, t.options(out))
			return endRun(t, result, err)
		},
	}
	cmd.Flags().StringVar(&spec, "spec", "", "take the axes from this `SPEC`, in place of the run's own")
	dryRunFlag(cmd, &onlyForecast)
	jsonFlag(t, cmd, "the record")
	runsDirFlag(cmd, &out)
	return cmd
}

func printSideBySide(t *terminal, rows []results.Rescored) {
	if len(rows) == 0 {
		return
	}
	table := [][]string{{"axis", "arm", "old", "new", "cells changed"}}
	for _, r := range rows {
		changed := fmt.Sprintf("%d of %d", r.Changed, r.Cells)
		table = append(table, []string{r.Axis, r.Arm, conclude.Value(r.Old), conclude.Value(r.New), changed})
	}
	t.table(table)
	t.printf("\n")
}

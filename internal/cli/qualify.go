package cli

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/qualify"
)

func qualifyCommand(t *terminal) *cobra.Command {
	var out string
	var onlyForecast bool
	cmd := &cobra.Command{
		Use:   "qualify SPEC",
		Short: "Test the judge on cases whose right labels you know",
		Long: `Qualify gives the spec's judge an exam: cases whose right labels you know. Each is asked twice, and a
pair of replies is asked in both orders. It shows how often the judge is right, and how often it changes its mind.

Until a judge passes, its scores are stamped unqualified_judge. The result goes in the ledger, and the
same exam cannot be taken again. Qualify exits 0 if the judge passed every exam, and otherwise 1.`,
		Example: "  masterwork qualify trial.cue",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if onlyForecast {
				f, err := qualify.DryRun(args[0], t.options(out))
				return showForecast(t, f, err)
			}
			exams, err := qualify.Qualify(cmd.Context(), args[0], t.options(out))
			passed := !slices.ContainsFunc(exams, func(e qualify.Result) bool { return !e.Passed })
			if t.asJSON && err == nil {
				err = t.jsonObject(fields{"passed": passed, "exams": exams})
			} else if !t.asJSON {
				for _, e := range exams {
					printExam(t, e)
				}
			}
			if err == nil && !passed {
				return exitRejected
			}
			return err
		},
	}
	dryRunFlag(cmd, &onlyForecast)
	jsonFlag(t, cmd, "the results")
	runsDirFlag(cmd, &out)
	return cmd
}

func printExam(t *terminal, e qualify.Result) {
	t.printf("%s, judged by %s\n\n", e.Axis, cmp.Or(e.Served, "the spec's judge"))
	t.printf("agreement  %d of %d, %.3f [%.3f, %.3f]\nkappa      %.4f\n",
		e.Agreed, e.Items, e.Agreement, e.Low, e.High, e.Kappa)
	if right := e.RightByOrder; len(right) == 2 {
		t.printf("right on %d of %d as written, and on %d of %[2]d with the replies swapped\n",
			right[0], e.Items, right[1])
		t.printf("the order changed its vote on %d of %d\n\n", e.Changed, e.Items)
	} else {
		t.printf("asked a second time, it changed its answer on %d of %d\n\n", e.Changed, e.Items)
	}
	table := [][]string{slices.Concat([]string{"right \\ given"}, e.Labels, []string{"(none)"})}
	for i, counts := range e.Confusion {
		row := []string{e.Labels[i]}
		for _, n := range counts {
			row = append(row, strconv.Itoa(n))
		}
		table = append(table, row)
	}
	t.table(table)
	outcome := "PASSED"
	next := "commit the ledger; runs from now on carry no unqualified_judge for this rubric"
	if !e.Passed {
		outcome = "FAILED"
		next = "make the rubric more precise, name a stronger judge, or add rows to the exam. " +
			"Until then the judge's scores are stamped unqualified_judge"
	}
	t.printf("\n%s\n  %s\n", stamped(outcome, e.Stamps), e.Reason)
	if e.Repeated {
		t.printf("  This exam was taken on %s, and stands: no call was made.\n", e.Date.Format(time.DateOnly))
	}
	t.labelled("next: ", next)
}

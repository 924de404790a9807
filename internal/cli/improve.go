package cli

import (
	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/improve"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
)

func improveCommand(t *terminal) *cobra.Command {
	var out string
	var relabel, onlyForecast bool
	cmd := &cobra.Command{
		Use:   "improve SPEC",
		Short: "Have a model search for a better arm, and test what it finds",
		Long: `Improve shows a model where the incumbent fails on the development cases, and asks it for revisions.
The best revisions are then tested under the frozen gate, on cases that the model never saw.

It changes none of your files, and the same command resumes it. If nothing is accepted, it exits 3.`,
		Example: "  masterwork improve search.cue",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opt := t.options(out)
			opt.Relabel = relabel
			if onlyForecast {
				f, err := improve.DryRun(cmd.Context(), args[0], opt)
				return showForecast(t, f, err)
			}
			o, err := improve.Search(cmd.Context(), args[0], opt)
			if err != nil {
				return err
			}
			if t.asJSON {
				err = t.json(o)
			} else {
				err = printSearch(t, o)
			}
			if code := exitFor(o.Verdict); err == nil && code != exitOK {
				return code
			}
			return err
		},
	}
	dryRunFlag(cmd, &onlyForecast)
	jsonFlag(t, cmd, "the outcome")
	cmd.Flags().BoolVar(&relabel, "relabel", false, "have the judge replace every label of the finalists' run")
	runsDirFlag(cmd, &out)
	return cmd
}

func printSearch(t *terminal, o *improve.Outcome) error {
	if o.Search != nil {
		printEntrants(t, o.Search)
	}
	if o.Result != nil {
		shown, rec := *o.Result, *o.Record
		shown.Record = &rec
		if rec.Verdict == o.Verdict {
			rec.Next = o.Next
			return printResult(t, &shown)
		}
		rec.Next = ""
		if err := printResult(t, &shown); err != nil {
			return err
		}
		t.printf("\n")
	}
	t.printf("%s\n", stamped(string(o.Verdict), o.Stamps))
	t.labelled("  ", o.Reason)
	t.labelled("next: ", o.Next)
	return nil
}

func printEntrants(t *terminal, s *ledger.Search) {
	t.printf("%s\n", stamped("Development scores (the search picks high ones, so they decide nothing)", s.Stamps))
	table := [][]string{append(append([]string{"arm", "parent"}, s.Axes...), "outcome")}
	for _, e := range s.Arms {
		row := []string{e.Name, dash(e.Parent)}
		for _, axis := range s.Axes {
			if x, known := e.Scores[axis]; known {
				row = append(row, conclude.Value(&x))
			} else {
				row = append(row, "-")
			}
		}
		table = append(table, append(row, e.Fate))
	}
	t.table(table)
	t.printf("The search stopped %s.\n", s.Stopped)
	for _, warning := range s.Warnings {
		t.labelled("warning: ", warning)
	}
	t.printf("\n")
}

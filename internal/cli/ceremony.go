package cli

import (
	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/pieces"
)

func ceremonyCommand(t *terminal) *cobra.Command {
	var out string
	var onlyForecast bool
	cmd := &cobra.Command{
		Use:   "ceremony SPEC",
		Short: "Have a model write its own system text from a set of tales",
		Long: `Ceremony has a model read a folder of tales, and write a system text for itself. That text is a piece.
It makes each piece of the spec that does not exist yet, and checks that the others are unedited.
It plays no case. Run does the same first, when a piece is missing.`,
		Example: "  masterwork ceremony trial.cue",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if onlyForecast {
				f, err := pieces.DryRun(args[0], t.options(out))
				return showForecast(t, f, err)
			}
			all, err := pieces.Make(cmd.Context(), args[0], t.options(out))
			if err != nil {
				return err
			}
			if t.asJSON {
				return t.jsonObject(fields{"pieces": all})
			}
			for _, piece := range all {
				printSeal(t, piece)
				t.printf("\n%s\n\n", piece.Text)
			}
			return nil
		},
	}
	dryRunFlag(cmd, &onlyForecast)
	jsonFlag(t, cmd, "the pieces and their seals")
	runsDirFlag(cmd, &out)
	return cmd
}

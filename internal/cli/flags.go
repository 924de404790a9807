package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/verdict"
)

// takes checks the number of arguments, and shows the usage line if it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fault.New("usage: %s", cmd.UseLine()).Hint("see %s --help", cmd.CommandPath())
		}
		return nil
	}
}

// jsonFlag has the terminal print what, and any hold, as JSON.
func jsonFlag(t *terminal, cmd *cobra.Command, what string) {
	cmd.Flags().BoolVar(&t.asJSON, "json", false, "print "+what+" as JSON")
}

func dryRunFlag(cmd *cobra.Command, dryRun *bool) {
	cmd.Flags().BoolVar(dryRun, "dry-run", false, "check all that needs no model, count the calls, and make none")
}

func runsDirFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "runs-dir", "", "use `DIR` in place of the workshop's runs/")
	keepOldName(cmd, "out", "runs-dir")
}

// keepOldName lets a flag's earlier name go on working. Help shows only the present one.
func keepOldName(cmd *cobra.Command, old, present string) {
	normalize := cmd.Flags().GetNormalizeFunc()
	cmd.Flags().SetNormalizeFunc(func(flags *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == old {
			name = present
		}
		return normalize(flags, name)
	})
}

// required reads --require.
func required(cmd *cobra.Command) (bool, error) {
	flag := cmd.Flags().Lookup("require")
	if flag.Changed && flag.Value.String() != string(verdict.Accepted) {
		return false, fault.New("--require cannot be %q", flag.Value).Hint("--require takes only ACCEPTED")
	}
	return flag.Changed, nil
}

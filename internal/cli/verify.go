package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
)

func verifyCommand(t *terminal) *cobra.Command {
	var spec string
	cmd := &cobra.Command{
		Use:   "verify RUN",
		Short: "Check that a run's files and verdict are unaltered",
		Long: `Verify computes a run's scores and verdict again from its stored replies, and checks its files
against the ledger. It calls no model and changes nothing.

If all agrees it exits 0, whatever the verdict. Otherwise it names what was altered, and exits 4.`,
		Example: "  masterwork verify runs/terse-1f0c9a52b7de",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			v, err := runner.Verify(cmd.Context(), args[0], spec, t.options(""))
			if err != nil {
				return err
			}
			if t.asJSON {
				err = t.json(v)
			} else {
				printVerification(t, v, args[0])
			}
			if err == nil && !v.Verified {
				return exitHeld
			}
			return err
		},
	}
	cmd.Flags().StringVar(&spec, "spec", "", "the run's `SPEC`, if it has moved")
	jsonFlag(t, cmd, "the findings")
	return cmd
}

func printVerification(t *terminal, v *runner.Verification, dir string) {
	if v.Verified {
		t.printf("%s is verified: %s\n", v.Run, stamped(string(v.Verdict), v.Stamps))
		t.printf("  %s (%d replayed through a world), %s recomputed, and every hash as the ledger has it (%s)\n",
			text.Count(v.Cells, "cell"), v.Replayed, text.Count(v.Scores, "score"), v.Ledger)
		if v.AsRecorded > 0 {
			t.printf("  in %s, the results of MCP servers and the turns of a simulated user were taken as recorded\n",
				text.Count(v.AsRecorded, "cell"))
		}
		if v.Unrepeated > 0 {
			t.labelled("warning: ", fmt.Sprintf("%s of a command check came out differently this time; "+
				"the check may be flaky, or depend on paths or times. The journal is intact, "+
				"so the stored scores stand. For one:\n%s",
				text.Count(v.Unrepeated, "score"), v.Example))
		}
		for _, warning := range v.Warnings {
			t.labelled("warning: ", warning)
		}
		if v.Today != nil {
			t.labelled("warning: ", "the verdict stands, but this run is older than today's checks and rules of "+
				"counting. By those, "+strings.Join(v.Today, ", and ")+"\n"+
				"for its numbers by today's rules: "+text.Command("rescore", dir))
		}
		return
	}
	t.printf("%s does not verify\n", v.Run)
	for _, fault := range v.Faults {
		t.labelled("  ", fault)
	}
	if v.More > 0 {
		t.printf("  and %d more\n", v.More)
	}
	t.labelled("next: ", "do not rely on this folder's numbers until the files named above are restored.\n"+
		"If only Arrow files or record.json are named, delete them, and masterwork run writes them again")
}

func stamped(headline string, stamps []string) string {
	if len(stamps) == 0 {
		return headline
	}
	return headline + "  (" + strings.Join(stamps, ", ") + ")"
}

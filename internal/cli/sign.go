package cli

import (
	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/sign"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
)

func signCommand(t *terminal) *cobra.Command {
	var s results.Signature
	cmd := &cobra.Command{
		Use:   "sign RUN --rule RULE --by NAME --reason TEXT",
		Short: "Answer a rule that waits for a person",
		Long: `Sign records a person's answer to a rule of a run that ended NEEDS_SIGNATURE. It can change no other
verdict. It prints the run's new verdict, and exits as run would.`,
		Example: `  masterwork sign runs/terse-1f0c9a52b7de --rule legal --by "$USER" --reason "read in full"`,
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			rec, dir, err := sign.Sign(args[0], s)
			if err != nil {
				return err
			}
			if run, err := store.View(dir, ""); err == nil {
				warnOfOlder(t, run, rec)
				run.Close()
			}
			return endRun(t, &runner.Result{Record: rec, Dir: dir}, nil)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&s.Rule, "rule", "", "the `RULE` to answer")
	flags.StringVar(&s.By, "by", "", "the `NAME` of whoever answers")
	flags.StringVar(&s.Reason, "reason", "", "why, as `TEXT`")
	flags.StringVar(&s.Arm, "arm", "", "the candidate `ARM`, when several wait")
	flags.BoolVar(&s.Refused, "refuse", false, "answer no, which rejects the candidate and is final")
	jsonFlag(t, cmd, "the record")
	return cmd
}

package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/starter"
	"github.com/masterwork/masterwork/internal/text"
)

func initCommand(t *terminal) *cobra.Command {
	var example string
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a small experiment that runs as it is",
		Long: `Init writes a small experiment for you to change: two prompts, cases to try things on, other cases
for the verdict, and a gate. It runs on a simulated model until you name a real one.
It overwrites nothing.`,
		Example: "  masterwork init evals\n  masterwork init --example battery",
		Args:    takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			kit, err := starter.Write(append(args, ".")[0], example)
			if err != nil {
				return err
			}
			var steps []string
			for _, step := range kit.Steps {
				steps = append(steps, text.Command(step...))
			}
			if t.asJSON {
				return t.jsonObject(fields{"files": kit.Files, "about": kit.About, "steps": steps})
			}
			t.printf("Wrote:\n")
			for _, path := range kit.Files {
				t.printf("  %s\n", path)
			}
			t.printf("\n%s\n\n", kit.About)
			for _, step := range steps {
				t.printf("  %s\n", step)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&example, "example", "",
		"write the shipped example `NAME` instead: "+strings.Join(starter.Examples(), ", "))
	jsonFlag(t, cmd, "the files and the next commands")
	return cmd
}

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
		Short: "Write a small workshop that runs as it is",
		Long: "Init writes two prompts, development cases to tinker on, held-out cases, and a gate with several\n" +
			"attempts. It plays on the simulated model until you name a real one. It overwrites nothing.",
		Example: "  masterwork init evals\n  masterwork init --example battery",
		Args:    takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			kit, err := starter.Write(append(args, ".")[0], example)
			if err != nil {
				return err
			}
			t.printf("Wrote:\n")
			for _, path := range kit.Files {
				t.printf("  %s\n", path)
			}
			t.printf("\n%s\n\n", kit.About)
			for _, step := range kit.Steps {
				t.printf("  %s\n", text.Command(step...))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&example, "example", "",
		"write the shipped example `NAME` instead: "+strings.Join(starter.Examples(), ", "))
	return cmd
}

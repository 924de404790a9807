package cli

import (
	"context"
	"io"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/masterwork/masterwork/internal/app/worker"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// An Engine carries cells between a driver and its workers. This package knows
// none, so that masterwork itself stays light.
type Engine interface {
	cell.Carrier
	Flags(*pflag.FlagSet)
	Connect(ctx context.Context, say func(string)) (disconnect func(), err error)
	Work(ctx context.Context, slots int, fill func(ctx context.Context, order []byte) ([]byte, error)) error
}

// MainOn is [Main] for masterwork-temporal.
func MainOn(e Engine, args []string, stdout, stderr io.Writer) int {
	t := newTerminal(stdout, stderr)
	root := &cobra.Command{
		Use:   "masterwork-temporal",
		Short: "Play a spec's grid on many machines",
		Long: "masterwork-temporal is masterwork run, with the cells played by workers through a Temporal service.\n" +
			"The machine that runs it keeps the journal, the ledger and the verdict. " +
			"Use masterwork for all else.\n\n" + exitHelp,
	}
	e.Flags(root.PersistentFlags())
	root.AddCommand(runCommand(t, e), workerCommand(t, e))
	return execute(t, root, args)
}

func workerCommand(t *terminal, e Engine) *cobra.Command {
	var slots int
	cmd := &cobra.Command{
		Use:   "worker [DIR]",
		Short: "Play cells from this checkout of the workshop",
		Long: "Worker plays and scores the cells that a run orders, with its own files and its own environment's\n" +
			"keys, until it is interrupted. It refuses a cell whose arm or task differs from those files.",
		Example: "  masterwork-temporal worker --address temporal:7233 --slots 4",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if slots < 1 {
				return fault.New("--slots cannot be %d", slots).Hint("give 1 or more")
			}
			w, err := worker.New(cmd.Context(), append(args, ".")[0], t.noted)
			if err != nil {
				return err
			}
			defer w.Close()
			disconnect, err := e.Connect(cmd.Context(), t.noted)
			if err != nil {
				return err
			}
			defer disconnect()
			t.printf("working in %s with %s, for %s\n", w.Workshop, text.Count(slots, "slot"), e.Place())
			return e.Work(cmd.Context(), slots, w.Fill)
		},
	}
	cmd.Flags().IntVar(&slots, "slots", runtime.GOMAXPROCS(0), "play up to `N` cells at once")
	return cmd
}

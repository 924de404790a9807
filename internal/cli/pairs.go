package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/pairs"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func pairsCommand(t *terminal) *cobra.Command {
	var opt pairs.Options
	cmd := &cobra.Command{
		Use:   "pairs RUN --axis AXIS",
		Short: "Write a run's better and worse replies as training data",
		Long: `Pairs prints JSONL in TRL's conversational DPO format. Each line has two replies to the same case, whose
scores differ by more than the scorer's own noise. It also has the run's stamps. Pairs makes no call.`,
		Example: "  masterwork pairs runs/tone-1f0c9a52b7de --axis polite --strip-system > pairs.jsonl",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if opt.Axis == "" {
				return fault.New("--axis is missing").Hint("name the axis that says which reply is better")
			}
			s, err := pairs.Write(t.stdout, args[0], opt)
			if hold, held := errors.AsType[*verdict.Hold](err); held {
				t.note(hold.Error()) // stdout is on its way to a file
				return exitHeld
			}
			if err != nil {
				return err
			}
			notePairs(t, s)
			return nil
		},
	}
	cmd.Flags().StringVar(&opt.Axis, "axis", "", "the `AXIS` that says which reply is better")
	cmd.Flags().BoolVar(&opt.SFT, "sft", false, "write the winners alone, as messages")
	cmd.Flags().BoolVar(&opt.StripSystem, "strip-system", false, "leave the system text out of the prompt")
	cmd.Flags().BoolVar(&t.asJSON, "json", false, "change nothing, since each line is always JSON")
	return cmd
}

func notePairs(t *terminal, s pairs.Summary) {
	t.note(stamped(text.Count(s.Pairs, "pair")+" from "+text.Count(s.Tasks, "task"), s.Stamps))
	noteEdited(t, s.Edited)
	if s.Tasks > 0 {
		t.noted("scores had to differ by more than " + text.Number(s.Noise) + ": " + s.Basis)
	}
	if s.Episodic > 0 {
		t.noted("left out, as a second episode makes two conversations: " + text.Count(s.Episodic, "cell"))
	}
	if s.Pairs > 0 {
		t.noted("a model trained on these has seen their cases; test it on others")
	}
}

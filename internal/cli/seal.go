package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/pieces"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func sealCommand(t *terminal) *cobra.Command {
	var bare bool
	cmd := &cobra.Command{
		Use:   "seal PIECE",
		Short: "Check that a piece was not edited",
		Long: `Seal checks that a piece, a system text that a ceremony wrote, has not been edited since.
It exits 4 if it has.`,
		Example: "  masterwork seal piece.md --text > system.md",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			piece, err := ceremony.Read(args[0])
			if hold, held := errors.AsType[*verdict.Hold](err); held && bare {
				t.note(hold.Error()) // stdout may be on its way to production
				return exitHeld
			} else if err != nil {
				return err
			}
			sealed := pieces.Sealed{File: text.Path(args[0]), Seal: piece.Seal, Text: piece.Text}
			switch {
			case t.asJSON:
				return t.jsonObject(fields{"piece": sealed})
			case !bare:
				printSeal(t, sealed)
			case isTerminal(t.stdout):
				t.printf("%s\n", piece.Text)
			default:
				t.raw([]byte(piece.Text + "\n"))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&bare, "text", false, "print the bare text, to deploy it")
	jsonFlag(t, cmd, "the seal and the text")
	cmd.MarkFlagsMutuallyExclusive("text", "json")
	return cmd
}

func printSeal(t *terminal, p pieces.Sealed) {
	t.printf("ok  %s matches its seal\n", p.File)
	t.table([][]string{
		{"name", p.Name}, {"corpus_hash", p.CorpusHash}, {"script_hash", p.ScriptHash},
		{"question_seed", strconv.Itoa(p.QuestionSeed)}, {"sampling_seed", strconv.Itoa(p.SamplingSeed)},
		{"date", p.Date}, {"model", p.Model}, {"params", p.Params},
	})
}

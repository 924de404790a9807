package cli

import (
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

func ceremonyCommand(t *terminal) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "ceremony SPEC",
		Short: "Have a model write and seal the spec's pieces",
		Long: "Ceremony makes each piece of the spec that has a corpus and does not exist yet, and checks the\n" +
			"seals of the others. It plays no case. Run does the same when a piece is due.",
		Example: "  masterwork ceremony trial.cue",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := plan.Load(args[0], out)
			if err != nil {
				return err
			} else if !slices.ContainsFunc(p.Arms, func(a *arm.Arm) bool { return a.Piece != nil }) {
				return fault.At(args[0], "no arm has a piece").Hint(`give one piece: {file: "piece.md", corpus: "FOLDER"}`)
			}
			for _, note := range p.Notes {
				t.noted(note)
			}
			l, err := ledger.Read(p.Ledger)
			if err != nil {
				return err
			}
			c := cast.New(p, l, t.noted)
			defer c.Close()
			if err := c.HoldCeremonies(cmd.Context()); err != nil {
				return err
			}
			for _, a := range p.Arms {
				if piece := a.Piece; piece != nil {
					t.sealed(piece.Path, c.Pieces[a.Name])
					t.printf("\n%s\n\n", a.System)
				}
			}
			return nil
		},
	}
	outFlag(cmd, &out)
	return cmd
}

func sealCommand(t *terminal) *cobra.Command {
	var bare bool
	cmd := &cobra.Command{
		Use:     "seal PIECE",
		Short:   "Check a piece's seal",
		Long:    "Seal checks that a piece's header and text are as its ceremony left them, and exits 4 if not.",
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
			switch {
			case !bare:
				t.sealed(args[0], piece)
			case isTerminal(t.stdout):
				t.printf("%s\n", piece.Text)
			default:
				t.raw([]byte(piece.Text + "\n"))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&bare, "text", false, "print the bare text, to deploy it")
	return cmd
}

func (t *terminal) sealed(path string, p seal.Piece) {
	t.printf("ok  %s matches its seal\n", text.Path(path))
	t.table([][]string{
		{"name", p.Name}, {"corpus_hash", p.CorpusHash}, {"script_hash", p.ScriptHash},
		{"question_seed", strconv.Itoa(p.QuestionSeed)}, {"sampling_seed", strconv.Itoa(p.SamplingSeed)},
		{"date", p.Date}, {"model", p.Model}, {"params", p.Params},
	})
}

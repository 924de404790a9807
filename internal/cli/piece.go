package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/play"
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
			return holdCeremonies(cmd.Context(), t, args[0], out)
		},
	}
	outFlag(cmd, &out)
	return cmd
}

func holdCeremonies(ctx context.Context, t *terminal, spec, out string) error {
	p, err := plan.Load(spec, out)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(p.Arms, func(a *arm.Arm) bool { return a.Piece != nil }) {
		return fault.At(spec, "no arm has a piece").Hint(`give one piece: {file: "piece.md", corpus: "FOLDER"}`)
	}
	for _, note := range p.Notes {
		t.noted(note)
	}
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return err
	}
	host := play.NewHost(p, "", nil, t.noted)
	defer host.Close()
	if err := host.HoldCeremonies(ctx, l); err != nil {
		return err
	}
	_, pieces, err := admit.Sealed(p, l)
	if err != nil {
		return err
	}
	for _, a := range p.Arms {
		if a.Piece != nil {
			printSeal(t, a.Piece.Path, pieces[a.Name])
			t.printf("\n%s\n\n", pieces[a.Name].Text)
		}
	}
	return nil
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
				printSeal(t, args[0], piece)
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

func printSeal(t *terminal, path string, p seal.Piece) {
	t.printf("ok  %s matches its seal\n", text.Path(path))
	t.table([][]string{
		{"name", p.Name}, {"corpus_hash", p.CorpusHash}, {"script_hash", p.ScriptHash},
		{"question_seed", strconv.Itoa(p.QuestionSeed)}, {"sampling_seed", strconv.Itoa(p.SamplingSeed)},
		{"date", p.Date}, {"model", p.Model}, {"params", p.Params},
	})
}

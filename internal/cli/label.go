package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/label"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
)

func labelCommand(t *terminal) *cobra.Command {
	var spec, exportTo, importFrom string
	var relabel bool
	cmd := &cobra.Command{
		Use:   "label RUN",
		Short: "Label a run's cells by hand, without seeing their arms",
		Long: "Label asks for the labels that a run with judge: \"human\" or an audit lacks, one cell a screen.\n" +
			"Stop when you like: the same command goes on.\n" +
			"Or export them for a spreadsheet, fill in the label column, and import that.",
		Example: "  masterwork label runs/tone-1f0c9a52b7de\n" +
			"  masterwork label runs/tone-1f0c9a52b7de --export labels.csv",
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if exportTo != "" && importFrom != "" {
				return fault.New("--export and --import do not go together").
					Hint("export, fill in the label column, then import")
			}
			d, err := label.Open(args[0], spec, relabel)
			if err != nil {
				return err
			}
			switch {
			case exportTo != "":
				return errors.Join(t.export(d, exportTo, relabel), d.Close())
			case importFrom != "":
				err = d.Import(importFrom)
			default:
				err = t.interview(cmd.Context(), d, cmd.InOrStdin())
			}
			err = errors.Join(err, d.Close())
			if err != nil && d.Saved == 0 {
				return err
			}
			return errors.Join(t.afterLabelling(d, spec), err)
		},
	}
	cmd.Flags().StringVar(&exportTo, "export", "", "write the cells to label as a blind CSV `FILE`")
	cmd.Flags().StringVar(&importFrom, "import", "", "read the labels from such a `FILE`")
	cmd.Flags().BoolVar(&relabel, "relabel", false,
		"replace labels, which stamps the run; after a verdict it makes the run DIAGNOSTIC")
	cmd.Flags().StringVar(&spec, "spec", "", "the run's `SPEC`, if it has moved")
	return cmd
}

func (t *terminal) export(d *label.Desk, path string, relabel bool) error {
	if len(d.ToAsk()) == 0 {
		return fault.At(text.Path(d.Dir), "every cell has its label, so there is nothing to export").
			Hint("with --relabel, all are exported to be labelled again")
	}
	n, err := d.Export(path)
	if err != nil {
		return err
	}
	next := []string{"label", text.Path(d.Dir), "--import", path}
	if relabel {
		next = append(next, "--relabel")
	}
	t.printf("wrote %s to %s\n", text.Count(n, "row"), path)
	t.labelled("next: ", "fill in the label column, save it as CSV, and then\n"+text.Command(next...))
	return nil
}

func (t *terminal) afterLabelling(d *label.Desk, spec string) error {
	left := len(d.Waiting())
	t.printf("saved %s; %d of %d are labelled\n", text.Count(d.Saved, "label"), len(d.Slips)-left, len(d.Slips))
	switch {
	case d.Decided && d.Saved > 0:
		t.printf("\n")
		result, err := runner.Reconsider(d.Dir, spec, t.options(""))
		return t.ended(result, err, false)
	case d.Decided:
	case left > 0:
		t.labelled("next: ", text.Command("label", text.Path(d.Dir)))
	default:
		t.labelled("next: ", text.Command(d.Again...))
	}
	return nil
}

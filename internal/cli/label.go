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
		Short: "Label a run's replies yourself, without seeing their arms",
		Long: `Label shows you the replies that still need a person's label, one at a time. It is for a run that has
judge: "human", or an audit. Stop when you like: the same command goes on from there.

To work in a spreadsheet instead, use --export, fill in the label column, and use --import.`,
		Example: "  masterwork label runs/tone-1f0c9a52b7de\n" +
			"  masterwork label runs/tone-1f0c9a52b7de --export labels.csv",
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if exportTo != "" && importFrom != "" {
				return fault.New("--export and --import do not go together").
					Hint("export, fill in the label column, then import")
			}
			if t.asJSON && exportTo == "" && importFrom == "" {
				return fault.New("--json does not go with labelling in the terminal").Hint("add --export or --import")
			}
			d, err := label.Open(args[0], spec, relabel)
			if err != nil {
				return err
			}
			switch {
			case exportTo != "":
				return errors.Join(exportLabels(t, d, exportTo, relabel), d.Close())
			case importFrom != "":
				err = d.Import(importFrom)
			default:
				err = askForLabels(cmd.Context(), t, d, cmd.InOrStdin())
			}
			err = errors.Join(err, d.Close())
			if err != nil && d.Saved == 0 {
				return err
			}
			return errors.Join(afterLabelling(t, d, spec), err)
		},
	}
	cmd.Flags().StringVar(&exportTo, "export", "", "write the cells to label as a blind CSV `FILE`")
	cmd.Flags().StringVar(&importFrom, "import", "", "read the labels from such a `FILE`")
	cmd.Flags().BoolVar(&relabel, "relabel", false,
		"replace labels, which stamps the run; after a verdict it makes the run DIAGNOSTIC")
	cmd.Flags().StringVar(&spec, "spec", "", "the run's `SPEC`, if it has moved")
	jsonFlag(t, cmd, "what --export or --import did")
	return cmd
}

func exportLabels(t *terminal, d *label.Desk, path string, relabel bool) error {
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
	if t.asJSON {
		return t.jsonObject(fields{"rows": n, "file": path, "next": text.Command(next...)})
	}
	t.printf("wrote %s to %s\n", text.Count(n, "row"), path)
	t.labelled("next: ", "fill in the label column, save it as CSV, and then\n"+text.Command(next...))
	return nil
}

func afterLabelling(t *terminal, d *label.Desk, spec string) error {
	labelled := len(d.Slips) - len(d.Waiting())
	reconsiders := d.Decided && d.Saved > 0
	if !t.asJSON {
		t.printf("saved %s; %d of %d are labelled\n", text.Count(d.Saved, "label"), labelled, len(d.Slips))
		t.labelled("next: ", nextAfterLabelling(d))
	}
	if reconsiders {
		return reconsider(t, d, spec)
	}
	if t.asJSON {
		return t.jsonObject(fields{
			"saved": d.Saved, "labelled": labelled, "of": len(d.Slips), "next": nextAfterLabelling(d),
		})
	}
	return nil
}

// reconsider prints the new ending of a run whose labels were replaced after its verdict.
func reconsider(t *terminal, d *label.Desk, spec string) error {
	if !t.asJSON {
		t.printf("\n")
	}
	result, err := runner.Reconsider(d.Dir, spec, t.options(""))
	return endRun(t, result, err)
}

func nextAfterLabelling(d *label.Desk) string {
	switch {
	case d.Decided:
		return ""
	case len(d.Waiting()) > 0:
		return text.Command("label", text.Path(d.Dir))
	}
	return text.Command(d.Again...)
}

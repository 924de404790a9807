package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/distill"
	"github.com/masterwork/masterwork/internal/text"
)

func distillCommand(t *terminal) *cobra.Command {
	opt := distill.Options{Note: t.noted}
	cmd := &cobra.Command{
		Use:   "distill SOURCE --spec SPEC -o DIR",
		Short: "Draft a skill from a run's failures, or from mined histories",
		Long: `Distill has a model find lessons in SOURCE, check them, and write them as a skill. SOURCE is a run,
or the folder that mine wrote. The model is the spec's improve.proposer.

The cases that the model is shown count as seen, so a gate tests the skill only on others.
If no lesson passes the checks, it exits 3.`,
		Example: "  masterwork distill latest --spec trial.cue -o drafts",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opt.From = args[0]
			o, err := distill.Run(cmd.Context(), opt)
			if err != nil {
				return err
			}
			if t.asJSON {
				err = t.json(o)
			} else {
				printDistilled(t, o)
			}
			if code := exitFor(o.Verdict); err == nil && o.Forecast == nil && code != exitOK {
				return code
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opt.Spec, "spec", "", "the `SPEC` whose improve.proposer and budget are used")
	flags.StringVarP(&opt.Out, "output", "o", "", "write the skill's folder, and its evidence, in `DIR`")
	flags.StringVar(&opt.Arm, "arm", "", "read the failures of this `ARM`, and not the incumbent's")
	flags.StringVar(&opt.Name, "skill-name", "", "give the skill this `NAME`, and not the model's")
	flags.StringVar(&opt.Expires, "expires", "", "the skill's last `DAY`, as YYYY-MM-DD (default: in 90 days)")
	flags.IntVar(&opt.Failures, "failures", distill.PlainFailures, "look for lessons in up to `N` failures")
	dryRunFlag(cmd, &opt.DryRun)
	keepOldName(cmd, "out", "output")
	keepOldName(cmd, "name", "skill-name")
	jsonFlag(t, cmd, "the outcome")
	return cmd
}

func printDistilled(t *terminal, o *distill.Outcome) {
	for _, l := range o.Lessons {
		printLesson(t, l)
	}
	if o.Forecast != nil {
		t.printf("%s.\n\n", o.Forecast)
	}
	if len(o.Sources) > 0 {
		table := [][]string{{"source", "is"}}
		for _, s := range o.Sources {
			table = append(table, []string{s.ID, text.Squeeze(s.Place)})
		}
		t.table(table)
		t.printf("%s\n", seenSentence(o))
	}
	if o.Forecast != nil {
		return
	}
	if len(o.Sources) > 0 {
		t.printf("\n")
	}
	t.printf("%s\n", stamped(string(o.Verdict), o.Stamps))
	t.labelled("  ", o.Reason)
	t.labelled("evidence: ", o.Evidence)
	t.labelled("next: ", o.Next)
}

func printLesson(t *terminal, l *distill.Lesson) {
	fate := "kept"
	switch {
	case l.Dropped != "":
		fate = "dropped: " + l.Dropped
	case len(l.Conflicts) > 0:
		fate = "kept, and disputed"
	}
	t.printf("lesson %d  %s\n", l.Number, fate)
	t.labelled("  when: ", l.When)
	t.labelled("  do: ", l.Do)
	for _, q := range l.Quotations {
		quotation := fmt.Sprintf("%s, %q", q.Source, text.Head(q.Text, 80))
		if q.Dropped == "" {
			t.printf("  the %s quotes %s\n", q.Role, quotation)
		} else {
			t.printf("  the %s's quotation of %s, is dropped: %s\n", q.Role, quotation, q.Dropped)
		}
	}
	for _, c := range l.Conflicts {
		t.printf("  conflict with the %s: %s\n", c.Speaker(), c.Why)
	}
	t.printf("\n")
}

func seenSentence(o *distill.Outcome) string {
	seen, uses := o.Seen, "used"
	if o.Forecast != nil {
		uses = "would use"
	}
	sentence := fmt.Sprintf("Distill %s up %s. ", uses, text.Count(seen.Shown, seen.Unit))
	if seen.Earlier > 0 {
		sentence += fmt.Sprintf("Used up earlier: %d more. ", seen.Earlier)
	}
	return sentence + fmt.Sprintf("Still fresh for a gate: %d.", seen.Fresh)
}

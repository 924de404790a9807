package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/improve"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/app/review"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/verify"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

const setbacksShown = 10

func reviewCommand(t *terminal) *cobra.Command {
	var arm, choice, by, reason string
	cmd := &cobra.Command{
		Use:   "review RUN",
		Short: "Read what a candidate changed and did, and decide on it",
		Long: `Review shows a run's evidence, how each candidate differs from the incumbent, and the cases that got
worse. With --decide, it records your decision in the ledger.

--decide promote makes an accepted candidate the incumbent. It replaces the incumbent's system file or
deployed piece, its overlay's files and its skills, and keeps the old ones beside them. It is refused
while another run has rejected the same arm. --decide overrule on that run sets the rejection aside.`,
		Example: "  masterwork review runs/terse-1f0c9a52b7de --decide promote " +
			"--by \"$USER\" --reason \"read the ten worst\"",
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			deciding := cmd.Flags().Changed("decide")
			if !deciding && by+reason != "" {
				return fault.New("--by and --reason go with --decide").
					Hint("add --decide, with one of %s", strings.Join(review.Choices, ", "))
			}
			open := review.View
			if deciding {
				open = review.Edit
			}
			r, err := open(args[0], arm)
			if err != nil {
				return err
			}
			defer r.Close()
			noteEdited(t, r.EditedFields())
			warnOfOlder(t, r.Run, r.Record)
			if !deciding && t.asJSON {
				return t.jsonObject(reviewFields(r))
			}
			if !deciding {
				return printReview(t, r)
			}
			d, edits, err := r.Decide(choice, by, reason)
			if err != nil {
				return err
			}
			for _, note := range r.Notes {
				t.noted(note)
			}
			if t.asJSON {
				return t.jsonObject(fields{"decision": d, "spec_needs": edits})
			}
			printDecision(t, d, r.Record.Spec, edits)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&arm, "arm", "", "only the candidate `ARM`")
	flags.StringVar(&choice, "decide", "", "record `CHOICE`: "+strings.Join(review.Choices, ", "))
	flags.StringVar(&by, "by", "", "the `NAME` of whoever decides")
	flags.StringVar(&reason, "reason", "", "why, as `TEXT`")
	jsonFlag(t, cmd, "the evidence or the decision")
	return cmd
}

func reviewFields(r *review.Review) fields {
	type candidate struct {
		*review.Candidate
		// Accepted is the one field that says whether a script may act on the candidate.
		Accepted  bool     `json:"accepted"`
		OtherRuns []fields `json:"other_runs,omitempty"`
		Hold      fields   `json:"hold,omitempty"`
	}
	var candidates []candidate
	for _, c := range r.Candidates {
		shown := candidate{Candidate: c}
		shown.Accepted = c.Verdict == verdict.Accepted && c.Hold == nil && !stamp.Has(c.Stamps, stamp.Simulated)
		for _, j := range c.Others {
			shown.OtherRuns = append(shown.OtherRuns, fields{
				"run": j.Record.Run, "verdict": j.Verdict, "stamps": j.Stamps(), "overruled": j.Overruled != nil,
			})
		}
		if c.Hold != nil {
			shown.Hold = holdFields(c.Hold)
		}
		candidates = append(candidates, shown)
	}
	rec := *report.Recounted(r.Ledger, r.Record)
	rec.Next = "" // a person decides what follows a review
	return fields{"record": rec, "candidates": candidates}
}

// noteEdited names the fields in which a run's record.json differs from the ledger, if any does.
func noteEdited(t *terminal, fields []string) {
	if len(fields) > 0 {
		t.noted("the run's record.json differs from the ledger in " + text.List(fields, 5) +
			"; the ledger's version is used")
	}
}

func warnOfOlder(t *terminal, run *store.Run, record *results.Record) {
	if warning := verify.BeforeActing(run, record); warning != "" {
		t.noted("warning: " + warning)
	}
}

func printDecision(t *terminal, d *ledger.Decision, spec, edits string) {
	t.printf("recorded: %s %s, which is %s\n", d.Decide, d.Arm, stamped(string(d.Verdict), d.Stamps))
	if d.Wrote != "" {
		t.printf("wrote %s, and kept the old text as %s\n", d.Wrote, d.Kept)
	}
	told := map[string]bool{d.Wrote: true} // an overlay may have one file under two names
	for _, f := range d.Files {
		switch {
		case told[f.Wrote]:
		case f.Kept == "":
			t.printf("wrote %s\n", f.Wrote)
		default:
			t.printf("wrote %s, and kept the old one as %s\n", f.Wrote, f.Kept)
		}
		told[f.Wrote] = true
	}
	if edits != "" {
		t.printf("\nThe incumbent is not the arm that was accepted until its block in %s has:\n\n%s\n", spec, edits)
	}
	t.labelled("next: ", "commit ledger/ with what changed")
}

func printReview(t *terminal, r *review.Review) error {
	rec := *r.Record
	rec.Next = ""
	if err := printResult(t, &runner.Result{Record: &rec, Dir: r.Dir}); err != nil {
		return err
	}
	hasJournal := r.Journal.Header != nil
	for _, c := range r.Candidates {
		t.printf("\n== %s: %s\n", c.Name, stamped(string(c.Verdict), c.Stamps))
		printLineage(t, c.Lineage, hasJournal)
		if hasJournal {
			printChanges(t, c)
		} else {
			t.printf("The run's journal is gone, and with it the diff and the cases.\n")
		}
		printOtherVerdicts(t, c.Others)
		for _, d := range c.Decisions {
			t.printf("%s, %s decided %s: %s\n", d.Date.Format(time.DateOnly), d.By, d.Decide, d.Reason)
		}
		if c.Hold != nil {
			t.printf("\n")
			t.labelled("It cannot be promoted: ", c.Hold.Reason+"\n"+c.Hold.Next)
		}
	}
	t.printf("\n")
	flags := " --decide " + strings.Join(review.Choices, "|") + " --by NAME --reason TEXT"
	t.labelled("next: ", text.Command("review", text.Path(r.Dir))+flags)
	return nil
}

// printOtherVerdicts lists what other runs made of the same arm.
func printOtherVerdicts(t *terminal, others []ledger.Judgement) {
	if len(others) > 0 {
		t.printf("\nThe same arm in other runs:\n")
	}
	for _, j := range others {
		rec := j.Record
		outcome := stamped(string(j.Verdict), j.Stamps())
		if j.Overruled != nil {
			outcome += ", overruled by " + j.Overruled.By
		}
		t.printf("%s, %s under %s: %s\n", rec.Date.Format(time.DateOnly), rec.Run, rec.Gate, outcome)
		t.labelled("  ", j.Reason())
	}
}

// printLineage says how a search came to a candidate.
// It leaves the texts that lie in files to the diff, if one follows.
func printLineage(t *terminal, proposals []*ledger.Proposal, diffFollows bool) {
	if len(proposals) == 0 {
		return
	}
	for _, p := range slices.Backward(proposals) {
		t.printf("in round %d, the proposer said: %s\n", p.Round, text.Excerpt(p.Why))
	}
	changes := proposals[0].Changes
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if !improve.InFile(name) || !diffFollows {
			t.printf("it sets %s to %s\n", name, changes[name])
		}
	}
}

func printChanges(t *terminal, c *review.Candidate) {
	if c.Diff == "" {
		t.printf("Its text is the incumbent's.\n")
	} else {
		t.printf("\n%s", c.Diff)
	}
	if c.Besides != "" {
		t.printf("The candidate differs in more than its text. "+
			"After a promotion, put these in the spec yourself: %s.\n", c.Besides)
	}
	t.printf("\nBy case and axis, %d got better and %d got worse.\n", c.Better, len(c.Worse))
	for _, w := range c.Worse[:min(len(c.Worse), setbacksShown)] {
		was, now := conclude.Value(&w.Incumbent), conclude.Value(&w.Candidate)
		t.printf("%s/%s: %s went from %s to %s\n", w.Scene, w.Case, w.Axis, was, now)
		t.labelled("  ", fmt.Sprintf("asked: %s\nwas:   %s\nnow:   %s", w.Input, w.Was, w.Now))
	}
	if more := len(c.Worse) - setbacksShown; more > 0 {
		t.printf("masterwork report shows the other %d.\n", more)
	}
}

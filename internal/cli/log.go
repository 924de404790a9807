package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/history"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func logCommand(t *terminal) *cobra.Command {
	var filter history.Filter
	var out string
	cmd := &cobra.Command{
		Use:   "log [DIR]",
		Short: "List past runs and their verdicts",
		Long: `Log lists the runs in the ledger of the workshop that holds DIR, oldest first. Rejected, held and
unfinished runs are listed too. It works after runs/ is deleted, and makes no call.`,
		Example: "  masterwork log --verdict REJECTED,UNRESOLVED --since 2026-03-01\n" +
			"  masterwork log --arm terse --json",
		Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := history.Read(append(args, ".")[0], out)
			if err != nil {
				return err
			}
			entries, err := h.Select(filter)
			if err != nil {
				return err
			}
			amendments, err := h.SelectAmendments(filter)
			if err != nil {
				return err
			}
			additions, err := h.SelectAdditions(filter)
			switch {
			case err != nil:
				return err
			case t.asJSON:
				log := fields{"runs": entries}
				if len(amendments) > 0 {
					log["amendments"] = amendments
				}
				if len(additions) > 0 {
					log["additions"] = additions
				}
				return t.jsonObject(log)
			case len(entries) > 0 || len(amendments) > 0 || len(additions) > 0:
				printLog(t, entries, amendments)
				printAdditions(t, additions)
			case len(h.Entries) == 0:
				t.noted(text.Path(h.Ledger) + " has no run; a run is added when its first cell is done")
			default:
				showAll := text.Command(append([]string{"log", "--all"}, logPlace(args, out)...)...)
				t.noted("nothing matches; " + showAll + " shows " + text.Count(len(h.Entries), "start"))
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&filter.Verdicts, "verdict", nil,
		"only candidates with this `VERDICT`, or one that begins so, such as HELD; separate several with commas")
	flags.StringVar(&filter.Name, "name", "", "only runs whose name or note holds `TEXT`")
	flags.StringVar(&filter.Arm, "arm", "", "only the candidate `ARM`")
	flags.StringVar(&filter.Since, "since", "", "only runs from `DATE` on, such as 2026-03-31 (UTC)")
	flags.BoolVar(&filter.All, "all", false, "list pilots, tries, distillations and a search's development runs too")
	jsonFlag(t, cmd, "the runs")
	runsDirFlag(cmd, &out)
	return cmd
}

// logPlace is the words that say which ledgers are read.
func logPlace(args []string, out string) []string {
	if out == "" {
		return args
	}
	return append([]string{"--runs-dir", out}, args...)
}

func printLog(t *terminal, entries []history.Entry, amendments []*ledger.Amendment) {
	if len(entries) > 0 {
		printLogTable(t, entries)
	}
	if len(entries) > 0 && len(amendments) > 0 {
		t.printf("\n")
	}
	for _, a := range amendments {
		printAmended(t, a.Gate, a.Changes, a)
	}
}

// printLogTable names a run and a candidate on their first line only, and puts the stamps on every line.
func printLogTable(t *terminal, entries []history.Entry) {
	columns := runColumns(entries)
	var head []string
	for _, column := range columns {
		head = append(head, column.name)
	}
	table := [][]string{append(head, "candidate", "verdict", "rule", "axis", "estimate", "interval", "stamps")}
	var notUpheld []string
	for _, e := range entries {
		var run []string
		for _, column := range columns {
			run = append(run, dash(column.of(e)))
		}
		for _, c := range e.Candidates {
			if c.NotUpheld != "" {
				notUpheld = append(notUpheld, c.NotUpheld)
			}
			candidate := []string{dash(c.Arm), loggedVerdict(e, c)}
			for _, r := range loggedRows(e, c) {
				table = append(table, slices.Concat(run, candidate, loggedNumbers(c, r)))
				clear(run)
				clear(candidate)
			}
		}
	}
	t.table(table)
	printExtensions(t, entries)
	if len(notUpheld) > 0 {
		t.printf("\n")
		t.labelled("not upheld: ", strings.Join(notUpheld, "\n"))
		t.labelled("next: ", "do not act on those verdicts; test the candidates again under a new gate, on fresh cases")
	}
}

// A runColumn is one of the log's that is about a whole run.
type runColumn struct {
	name string
	of   func(history.Entry) string
}

// runColumns leaves out the note and the commit if no entry has one.
func runColumns(entries []history.Entry) []runColumn {
	const width = 60
	columns := []runColumn{
		{"date", func(e history.Entry) string { return e.Date.UTC().Format("2006-01-02 15:04") }},
		{"run", func(e history.Entry) string { return e.Run }},
		{"question", func(e history.Entry) string { return text.Head(e.Question, width) }},
	}
	optional := []runColumn{
		{"note", func(e history.Entry) string { return text.Head(e.Note, width) }},
		{"commit", loggedCommit},
	}
	for _, column := range optional {
		if slices.ContainsFunc(entries, func(e history.Entry) bool { return column.of(e) != "" }) {
			columns = append(columns, column)
		}
	}
	return columns
}

func loggedCommit(e history.Entry) string {
	short := text.Commit(e.Commit)
	if e.Dirty {
		return short + "-dirty"
	}
	return short
}

func printExtensions(t *terminal, entries []history.Entry) {
	gap := "\n"
	for _, e := range entries {
		for _, x := range e.Extensions {
			how := "continued"
			if x.Units > 0 {
				how = "extended by " + text.Count(x.Units, "unit")
			}
			if x.Added > 0 {
				how += ", with " + text.Count(x.Added, "case") + " added to the lock"
			}
			if x.UnderWay {
				how += ", and has not reached its next verdict yet"
			}
			t.printf("%s%s  %s was %s\n", gap, x.Date.UTC().Format("2006-01-02 15:04"), e.Run, how)
			gap = ""
		}
	}
}

func printAdditions(t *terminal, additions []history.Addition) {
	gap := "\n"
	for _, a := range additions {
		t.printf("%s%s  the reserve of %s gained %s\n",
			gap, a.Date.UTC().Format("2006-01-02 15:04"), a.Spec, text.Count(a.Added, "case"))
		gap = ""
	}
}

// loggedVerdict is a candidate's verdict, with the latest decision on it.
func loggedVerdict(e history.Entry, c history.Candidate) string {
	if c.Unplayed {
		return display.NotPlayed
	}
	words := dash(string(c.Verdict))
	for _, d := range e.Decisions {
		if d.Arm == c.Arm {
			words = string(c.Verdict) + " (decided: " + d.Decide + ")"
		}
	}
	if c.Chosen {
		words += " (chosen)"
	}
	if c.Stop != nil && c.Stop.Futile {
		words += " (futile)"
	}
	if c.NotUpheld != "" {
		words += " (not upheld)"
	}
	return words
}

// loggedNumbers are the columns from the rule on.
func loggedNumbers(c history.Candidate, r results.Row) []string {
	rule := dash(r.Rule)
	if r.Rule != "" && r.Outcome != c.Verdict {
		rule += " (" + string(r.Outcome) + ")"
	}
	axis := dash(display.Measured(r))
	return []string{rule, axis, conclude.Estimate(r), conclude.Interval(r), strings.Join(r.Stamps, ", ")}
}

// loggedRows leaves out the tokens, cost and seconds that every run has, unless
// a rule names them or nothing else was measured.
func loggedRows(e history.Entry, c history.Candidate) []results.Row {
	if c.Unplayed {
		return []results.Row{{}}
	}
	if len(c.Rules) == 0 {
		return []results.Row{{Stamps: e.Stamps}}
	}
	incidental := func(r results.Row) bool {
		fromServer := slices.ContainsFunc(e.Axes, func(a verdict.Axis) bool { return a.Name == r.Axis && a.FromServer })
		isCount := cell.Process(r.Axis) || r.Axis == cell.SkillsUsed
		return r.Rule == "" && (cell.BuiltIn(r.Axis) || isCount || fromServer)
	}
	asked := slices.DeleteFunc(slices.Clone(c.Rules), incidental)
	if len(asked) == 0 {
		return c.Rules
	}
	return asked
}

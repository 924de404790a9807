package cli

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/mine"
	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
)

func mineCommand(t *terminal) *cobra.Command {
	var opt mine.Options
	cmd := &cobra.Command{
		Use:   "mine PATH... --output DIR",
		Short: "Find what goes wrong in your agents' histories",
		Long: `Mine reads the logs of Claude Code and Codex, and exports from Hermes, Claude and ChatGPT. It looks for
loops, idle turns, failing tools, and places where a person corrected the agent. It writes a short
card for each, and every event in events.arrow.

It reads only the paths that you give, and makes no call. It removes keys, tokens, e-mail addresses
and home paths from what it writes.`,
		Example: "  masterwork mine ~/.claude/projects ~/.codex/sessions --output mined\n" +
			"  hermes sessions export hermes.jsonl && masterwork mine hermes.jsonl --output mined\n" +
			"  masterwork mine export.zip --output mined --query 'flaky test' --author person\n" +
			"  masterwork mine ~/.claude/projects --output mined --since 2026-03-01 --cases corrections.jsonl",
		Args: takes(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			opt.Paths = args
			opt.Progress = func(done, total int) { t.progress.show("reading", "file", done, total) }
			s, err := mine.Run(cmd.Context(), opt)
			if err != nil {
				return err
			}
			warnOfUnread(t, s.Skipped)
			if t.asJSON {
				return t.json(s)
			}
			printMined(t, s, opt)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opt.Out, "output", "o", "", "write events.arrow, cards.md and summary.json in `DIR`")
	keepOldName(cmd, "out", "output")
	flags.StringVar(&opt.Query, "query", "", "list the events that hold all these `WORDS`, in any case")
	flags.StringSliceVar(&opt.Authors, "author", nil,
		"list the events of this `AUTHOR`: person, assistant, tool or injected; separate several with commas")
	flags.StringVar(&opt.Since, "since", "", "only events from `DATE` on, such as 2026-03-01 (UTC)")
	flags.StringVar(&opt.Until, "until", "", "only events up to the end of `DATE`")
	flags.IntVar(&opt.Limit, "limit", 20, "list the latest `N` matches")
	flags.StringVar(&opt.Cases, "cases", "",
		"draft cases from the corrections in a new `FILE`: .csv, .tsv, .json or .jsonl")
	jsonFlag(t, cmd, "the summary")
	return cmd
}

// warnOfUnread warns of what the counts may lack.
func warnOfUnread(t *terminal, skipped []*mine.Skipped) {
	const most = 10
	lost := slices.DeleteFunc(slices.Clone(skipped), func(k *mine.Skipped) bool { return !k.Lost() })
	for _, k := range lost[:min(len(lost), most)] {
		t.note(fmt.Sprintf("warning: not read: %s %s (%d), first at %s", k.Why, k.Kind, k.Count, text.Squeeze(k.First)))
	}
	if len(lost) > most {
		t.note(fmt.Sprintf("warning: %s lists %s more", mine.SummaryFile, text.Count(len(lost)-most, "kind")))
	}
}

func printMined(t *terminal, s *mine.Summary, opt mine.Options) {
	read := fmt.Sprintf("%s in %s", text.Count(total(s.Conversations), "conversation"), text.Count(s.Files, "file"))
	if s.Events > 0 {
		read += ": " + counted(s.Conversations, slices.Sorted(maps.Keys(s.Conversations)))
	}
	rows := [][]string{{"read", read}}
	if s.First != nil {
		rows = append(rows, []string{"dates", s.First.Format(time.DateOnly) + " to " + s.Last.Format(time.DateOnly)})
	}
	found := text.Count(s.FailedCalls, "failed call") + ", " + text.Count(s.Corrections, "likely correction")
	rows = append(rows,
		[]string{"events", fmt.Sprintf("%d: %s", s.Events, counted(s.Authors, logs.Authors))},
		[]string{"tokens", minedTokens(s)},
		[]string{"process", counted(s.Process, cell.ProcessAxes)},
		[]string{"found", found})
	skipped := map[string]int{}
	var reasons []string
	for _, k := range s.Skipped {
		skipped[string(k.Why)] += k.Count
		reasons = append(reasons, string(k.Why))
	}
	if s.OutsideDates > 0 {
		skipped["outside the dates"] = s.OutsideDates
		reasons = append(reasons, "outside the dates")
	}
	if len(reasons) > 0 {
		rows = append(rows, []string{"skipped", counted(skipped, slices.Compact(reasons))})
	}
	t.table(append(rows, []string{"wrote", fmt.Sprintf("%s, %s (%s) and %s in %s",
		mine.EventsFile, mine.CardsFile, text.Count(len(s.Cards), "card"), mine.SummaryFile, opt.Out)}))
	if s.Search != nil {
		printMatches(t, s.Search)
	} else {
		printWorstCards(t, s.Cards)
	}
	if s.Cases != nil {
		printDraft(t, s.Cases, filepath.ToSlash(text.Path(opt.Cases)))
	}
}

func total(counts map[string]int) (n int) {
	for _, count := range counts {
		n += count
	}
	return n
}

func counted(counts map[string]int, order []string) string {
	var parts []string
	for _, name := range order {
		parts = append(parts, name+" "+strconv.Itoa(counts[name]))
	}
	return strings.Join(parts, ", ")
}

func minedTokens(s *mine.Summary) string {
	k := s.Tokens
	if k == nil {
		return "none recorded"
	}
	line := fmt.Sprintf("%d: input %d, cache read %d, cache write %d, output %d",
		k.Total, k.Input, k.CacheRead, k.CacheWrite, k.Output)
	if k.CacheShare != nil {
		line += fmt.Sprintf("; cache share %.1f%%", 100**k.CacheShare)
	}
	if s.Conversations[logs.Claude]+s.Conversations[logs.ChatGPT] > 0 {
		line += " (Claude and ChatGPT exports record none)"
	}
	return line
}

func printWorstCards(t *terminal, cards []mine.Card) {
	var rows [][]string
	for _, c := range slices.CompactFunc(slices.Clone(cards), func(a, b mine.Card) bool { return a.Kind == b.Kind }) {
		rows = append(rows, []string{c.Kind, c.Title, text.Squeeze(c.Source)})
	}
	if rows != nil {
		t.printf("\n")
		t.table(rows)
	}
}

func printMatches(t *terminal, m *mine.Matches) {
	t.printf("\n%s", text.Count(m.Total, "matching event"))
	if len(m.Latest) < m.Total {
		t.printf("; these are the latest %d, and --limit lists more", len(m.Latest))
	}
	t.printf("\n")
	for _, q := range m.Latest {
		t.printf("%s  %s  %s\n    %s\n", text.Squeeze(q.Source), dash(q.When()), q.Who(), q.Text)
	}
}

func printDraft(t *terminal, d *mine.Draft, file string) {
	if d.Development == 0 {
		t.noted("no correction follows a question, so " + file + " was not written")
		return
	}
	t.printf("\nDrafted %s in %s. Read them, and give each a check.\n",
		text.Count(d.Development+d.Holdout, "case"), file)
	if d.Straddling > 0 {
		t.printf("Left out %s whose conversation began before the split.\n",
			text.Count(d.Straddling, "later correction"))
	}
	if d.Unused > 0 {
		t.printf("Left out %s: with no question, the same as another, or past the limit.\n",
			text.Count(d.Unused, "correction"))
	}
	const rest = "ask: \"{{question}}\"\nhistory: \"history\"\n"
	t.printf("\n// development\ncases: {file: %q, limit: %d}\n%s", file, d.Development, rest)
	if d.Holdout == 0 {
		t.noted("nothing is held out: that needs corrections in two conversations, one later than the other")
		return
	}
	t.printf("\n// holdout: %s from %s on\ncases: {file: %q, skip: %d}\n%s",
		text.Count(d.Holdout, "case"), d.From, file, d.Development, rest)
}

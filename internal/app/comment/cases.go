package comment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

const (
	mostCandidates = 3
	mostCases      = 5   // for each candidate
	longestText    = 240 // characters of a question or a reply
)

// worstCases is the part of a comment that has case texts, or says why it has none.
func worstCases(run *report.Run) (markdown string, areShown bool) {
	if run.Record.Verdict.Held() || run.Record.Cells.Done == 0 {
		return "", false
	}
	const heading = "### The cases that got worst\n\n"
	why, err := withheld(run)
	if why != "" {
		return heading + why + "\n", false
	}
	var tables string
	if err == nil {
		tables, err = caseTables(run)
	}
	if err != nil {
		return heading + "They cannot be read: " + report.Inert(fault.FirstLine(err)) + "\n", false
	}
	return heading + tables, true
}

func caseTables(run *report.Run) (string, error) {
	table, err := caselist.Read(run.Dir, run.Record)
	if err != nil {
		return "", err
	}
	var parts []string
	rows := worstRules(run.Record)
	for _, row := range rows[:min(len(rows), mostCandidates)] {
		part, err := caseTable(table, table.Compare(row.Arm, row.Axis))
		if err != nil {
			return "", err
		}
		parts = append(parts, part)
	}
	if more := len(rows) - mostCandidates; more > 0 {
		parts = append(parts, fmt.Sprintf("`masterwork view` shows %s.\n", text.Count(more, "more candidate")))
	}
	return strings.Join(parts, "\n"), nil
}

// worstRules has, for each candidate that played, the row on which it did worst. The worst candidate comes first.
func worstRules(rec *results.Record) (rows []results.Row) {
	badness := map[verdict.Verdict]int{verdict.Rejected: 2, verdict.Unresolved: 1}
	worstFirst := func(a, b results.Row) int { return cmp.Compare(badness[b.Outcome], badness[a.Outcome]) }
	for _, row := range slices.SortedStableFunc(slices.Values(rec.Rules), worstFirst) {
		listed := slices.ContainsFunc(rows, func(r results.Row) bool { return r.Arm == row.Arm })
		if !listed && row.Axis != "" && row.Units > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func caseTable(table *caselist.Table, c *caselist.Comparison) (string, error) {
	out := &strings.Builder{}
	n := caselist.Count(c.Pairs)
	counts := fmt.Sprintf("%s on %s: %s got worse, %d better and %d stayed the same",
		c.Candidate, c.Axis.Name, text.Count(n.Worse, "case"), n.Better, n.Same)
	if n.Unscored > 0 {
		counts += fmt.Sprintf(", and %d could not be compared", n.Unscored)
	}
	if stamps := table.Stamps(c.Candidate, c.Axis.Name); len(stamps) > 0 {
		counts += " (" + strings.Join(stamps, ", ") + ")"
	}
	fmt.Fprintf(out, "For %s.\n", report.Inert(counts))
	if n.Worse == 0 {
		return out.String(), nil
	}

	caselist.WorstFirst(c.Pairs, c.Axis)
	worst := c.Pairs[:min(n.Worse, mostCases)]
	samples, err := c.Samples(worst)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(out, "\n| case | question | %s | %s |\n", report.Inert(c.Incumbent), report.Inert(c.Candidate))
	out.WriteString("|---|---|---|---|\n")
	for i, p := range worst {
		name, s := table.Cases[p.Row].Scene+" "+table.Cases[p.Row].Name(), samples[i]
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n",
			excerpt(name), excerpt(s.Question), scored(p.Before, s.Before), scored(p.After, s.After))
	}
	if slices.ContainsFunc(worst, func(p caselist.Pair) bool { return p.After.Played > 1 }) {
		out.WriteString("\nA score is the mean over a case's seeds. The replies are from the seed that lost most.\n")
	}
	return out.String(), nil
}

func scored(score caselist.Score, reply caselist.Reply) string {
	said := excerpt(reply.Text)
	if reply.Status != results.Done {
		said = fmt.Sprintf("(%s) %s", cmp.Or(reply.Status, "not played"), excerpt(reply.Reason))
	}
	return fmt.Sprintf("**%s** · %s", text.Number(score.Mean), said)
}

// excerpt keeps both ends of a long text, since answers tend to come last. Secrets go first, while they are whole.
func excerpt(s string) string {
	letters := []rune(text.Squeeze(struck(s)))
	if len(letters) > longestText {
		letters = slices.Concat(letters[:longestText/2], []rune(" … "), letters[len(letters)-longestText/2:])
	}
	return report.Inert(string(letters))
}

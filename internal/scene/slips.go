package scene

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/table"
)

// Slips are what a scene most likely does not mean, though it is allowed. Each would bear on a verdict.
func Slips(s *Scene) (slips []string) {
	for _, slip := range slices.Concat(unfilledColumns(s), briefIsFile(s), cutAtComma(s), emptyTurn(s), totalRow(s)) {
		slips = append(slips, "scene "+s.Name+": "+slip)
	}
	return slips
}

// ColumnsIn returns the columns of a scene that a text names as {{column}}.
func ColumnsIn(s *Scene, written string) []string {
	columns := slices.DeleteFunc(parseTemplate(written).columns, func(name string) bool { return !hasColumn(s, name) })
	return slices.Compact(slices.Sorted(slices.Values(columns)))
}

func hasColumn(s *Scene, name string) bool {
	_, found := s.Cases[0].Row.Lookup(name)
	return found
}

// singleBraces matches {name}. It matches LaTeX's arguments too, as in \frac{a}{b} or x^{n}, but takes no name there.
var singleBraces = regexp.MustCompile(`(?:\\[A-Za-z]+|[\^_])(?:\{[^{}]*\})+|\{ *([^{}]+?) *\}`)

func unfilledColumns(s *Scene) (slips []string) {
	inSingleBraces := func(field, written string) {
		for _, m := range singleBraces.FindAllStringSubmatch(placeholder.ReplaceAllString(written, "…"), -1) {
			if m[1] != "" && hasColumn(s, m[1]) {
				const slip = "its %s contains %s, which is not filled in; to insert that column, write {{%s}}"
				slips = append(slips, fmt.Sprintf(slip, field, m[0], m[1]))
				return
			}
		}
	}
	inSingleBraces("ask", s.Ask)
	inSingleBraces("setup", strings.Join(s.Setup, " "))
	if s.Conversation != nil {
		inSingleBraces("brief", s.Conversation.Brief)
	}
	for _, c := range s.checks {
		if c.text != nil || c.calls != nil {
			inSingleBraces("axis "+c.Name, c.Value)
		}
	}
	for _, r := range s.Rubrics {
		for _, column := range ColumnsIn(s, r.Question) {
			const slip = "the question of its rubric %s contains {{%s}}, which is not filled in; " +
				"to show the judge that column, add case.%[2]s to the rubric's fields"
			slips = append(slips, fmt.Sprintf(slip, r.Axis.Name, column))
		}
	}
	return slips
}

// briefIsFile looks for a brief that was written as an arm's system is.
func briefIsFile(s *Scene) []string {
	if s.Conversation == nil || s.Conversation.Brief == "" {
		return nil
	}
	if info, err := os.Stat(filepath.Join(s.Dir, s.Conversation.Brief)); err != nil || info.IsDir() {
		return nil
	}
	const slip = "its brief is the literal text %q, and that file is not read; " +
		"write the brief in the spec or in a column"
	return []string{fmt.Sprintf(slip, s.Conversation.Brief)}
}

// cutAtComma looks, among a spec's own cases, for a key that is the rest of the value before it.
func cutAtComma(s *Scene) []string {
	if !s.HasCases() || s.Scene.Cases.Inline == "" {
		return nil
	}
	for _, c := range s.Cases {
		for _, column := range c.Row.Columns() {
			notAName := strings.Contains(column, " ") || strings.IndexAny(column, "0123456789") == 0
			if notAName && c.Row.Get(column) == nil {
				const slip = "%s has the key %q with no value; %s"
				return []string{fmt.Sprintf(slip, c.Row.Place, column, table.CommaHint)}
			}
		}
	}
	return nil
}

// emptyTurn looks for an earlier turn that says nothing, as one does whose text is under another key.
func emptyTurn(s *Scene) []string {
	isEmpty := func(m chat.Message) bool { return m.Content == "" && len(m.Calls) == 0 && m.Role != chat.Result }
	for _, c := range s.Cases {
		if slices.ContainsFunc(c.History, isEmpty) {
			const slip = `a turn in the history of %s is sent empty; if it has a text, put that under "content"`
			return []string{fmt.Sprintf(slip, c.Row.Place)}
		}
	}
	return nil
}

var totalLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|average|mean) ?:?$`)

// totalRow looks for a spreadsheet's summary under the cases: a label that no other row has in that column.
func totalRow(s *Scene) []string {
	others, last := s.Cases[:len(s.Cases)-1], s.Cases[len(s.Cases)-1].Row
	for _, column := range last.Columns() {
		label := table.Trimmed(last.Get(column))
		alsoAbove := func(c *Case) bool { return table.Trimmed(c.Row.Get(column)) == label }
		if len(others) > 0 && totalLabel.MatchString(label) && !slices.ContainsFunc(others, alsoAbove) {
			const slip = "its last row, %s, says %q and is played as a case; if it is a row of totals, remove it"
			return []string{fmt.Sprintf(slip, last.Place, label)}
		}
	}
	return nil
}

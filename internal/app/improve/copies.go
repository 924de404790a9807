package improve

import (
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/rank"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// phrase is a text's words with a space at each end, so that one phrase is found in another only whole.
func phrase(s string) string { return " " + strings.Join(rank.Words(s), " ") + " " }

var listMark = regexp.MustCompile(`(?m)^\s*\d{1,2}[.)]\s`)

// copies says what a text takes from the development cases that the incumbent's did not, or returns "".
// Dropping such a revision saves an attempt; what this misses gains nothing on the holdout.
func copies(written, before string, scenes []*scene.Scene) string {
	lines := slices.DeleteFunc(strings.Split(written, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	var near []string // a question and its answer may stand on two lines
	for i, line := range lines {
		if !strings.Contains(before, line) {
			near = append(near, phrase(listMark.ReplaceAllString(strings.Join(lines[i:min(i+2, len(lines))], "\n"), "")))
		}
	}
	whole, before := phrase(written), phrase(before)
	fresh := func(value string) bool { return strings.Contains(whole, value) && !strings.Contains(before, value) }
	for _, s := range scenes {
		cases := map[string]int{} // by answer
		for _, c := range s.Cases {
			asked, answers := values(s, c)
			for _, answer := range answers {
				cases[answer]++
			}
			together := func(in string) bool {
				has := func(value string) bool { return strings.Contains(in, value) }
				return !slices.ContainsFunc(asked, func(value string) bool { return !has(value) }) && (answers == nil || slices.ContainsFunc(answers, has))
			}
			quoted := len(asked) > 0 && length(phrase(c.Input)) >= 8 && fresh(phrase(c.Input))
			if telling := len(asked) > 1 || len(asked) == 1 && (answers != nil || length(asked[0]) >= 4); quoted || telling && slices.ContainsFunc(near, together) {
				return "the development case " + text.Head(c.ID, 40)
			}
		}
		// Answers that cases share are labels, and a short number could be anything.
		found := 0
		for answer, n := range cases {
			if n == 1 && 4*len(cases) > 3*len(s.Cases) && len(answer) >= 5 && fresh(answer) {
				found += max(1, length(answer)-length(answer)%4) // a long one tells alone
			}
		}
		if found >= 4 {
			return "development answers"
		}
	}
	return ""
}

func length(phrase string) int { return strings.Count(phrase, " ") - 1 }

// values parts a case's columns into those that its question shows, and the rest.
func values(s *scene.Scene, c *scene.Case) (asked, answers []string) {
	for _, column := range c.Row.Columns() {
		value, _ := c.Row.Text(column)
		switch words := phrase(value); {
		case column == "id", column == s.History, strings.TrimSpace(words) == "":
		case s.Asks(column):
			asked = append(asked, words)
		default:
			answers = append(answers, words)
		}
	}
	return asked, answers
}

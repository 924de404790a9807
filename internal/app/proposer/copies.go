package proposer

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

// Copies says what a text takes from the development cases that the incumbent's did not, or returns "".
// Dropping such a revision saves an attempt; what this misses gains nothing on the holdout.
func Copies(written, before string, scenes []*scene.Scene) string {
	w := newWording(written, before)
	for _, s := range scenes {
		for _, c := range s.Cases {
			if w.copiesCase(s, c) {
				return "the development case " + text.Head(c.ID, 40)
			}
		}
		if w.copiesAnswers(s) {
			return "development answers"
		}
	}
	return ""
}

// A wording is a revised text beside the incumbent's, as phrases.
type wording struct {
	whole, before string
	// passages are each new line with the line after it, since a question and its answer may stand on two.
	passages []string
}

func newWording(written, before string) wording {
	w := wording{whole: phrase(written), before: phrase(before)}
	blank := func(line string) bool { return strings.TrimSpace(line) == "" }
	lines := slices.DeleteFunc(strings.Split(written, "\n"), blank)
	for i, line := range lines {
		if !strings.Contains(before, line) {
			passage := strings.Join(lines[i:min(i+2, len(lines))], "\n")
			w.passages = append(w.passages, phrase(listMark.ReplaceAllString(passage, "")))
		}
	}
	return w
}

func (w wording) adds(value string) bool {
	return strings.Contains(w.whole, value) && !strings.Contains(w.before, value)
}

// copiesCase finds a whole question, or a case's values and its answer close together.
func (w wording) copiesCase(s *scene.Scene, c *scene.Case) bool {
	asked, answers := values(s, c)
	if len(asked) == 0 {
		return false
	}
	if question := phrase(c.Input); length(question) >= 8 && w.adds(question) {
		return true
	}
	// One short value with no answer could be there by chance.
	if len(asked) == 1 && answers == nil && length(asked[0]) < 4 {
		return false
	}
	return slices.ContainsFunc(w.passages, func(passage string) bool {
		has := func(value string) bool { return strings.Contains(passage, value) }
		lacks := func(value string) bool { return !has(value) }
		return !slices.ContainsFunc(asked, lacks) && (answers == nil || slices.ContainsFunc(answers, has))
	})
}

// copiesAnswers finds four of a scene's answers, or one of four words or more.
func (w wording) copiesAnswers(s *scene.Scene) bool {
	cases := map[string]int{} // by answer
	for _, c := range s.Cases {
		_, answers := values(s, c)
		for _, answer := range answers {
			cases[answer]++
		}
	}
	// Answers that cases share are labels.
	if 4*len(cases) <= 3*len(s.Cases) {
		return false
	}
	found := 0
	for answer, n := range cases {
		// A short number could be anything.
		if n > 1 || len(answer) < 5 || !w.adds(answer) {
			continue
		}
		if length(answer) >= 4 {
			return true
		}
		found++
	}
	return found >= 4
}

func length(phrase string) int { return strings.Count(phrase, " ") - 1 }

// values parts a case's columns into those that its question shows, and the rest.
func values(s *scene.Scene, c *scene.Case) (asked, answers []string) {
	// The ask and the checks may name values inside a column, such as meta.question.
	names := slices.Concat(c.Row.Columns(), scene.ColumnsIn(s, s.Ask))
	for _, axis := range s.Axes {
		names = append(names, scene.ColumnsIn(s, axis.Value)...)
	}
	for _, column := range slices.Compact(slices.Sorted(slices.Values(names))) {
		value, _ := c.Row.Text(column)
		switch words := phrase(value); {
		case column == "id", column == s.History, column == s.Images, strings.TrimSpace(words) == "":
		case s.Asks(column):
			asked = append(asked, words)
		default:
			answers = append(answers, words)
		}
	}
	return asked, answers
}

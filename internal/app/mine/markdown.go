package mine

import (
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

const cardsTitle = "# Evidence cards\n"

var sections = []struct{ kind, title, about string }{
	{Loop, "Loops", "The same call with the same result, within one conversation. " +
		"A card points at the first and quotes the last."},
	{Idle, "Idle stretches", "Turns with no call, after which the agent was only told to go on."},
	{FailingTool, "Failing tools", "Results marked as errors, or with an exit code other than 0."},
	{Correction, "Corrections", "Found by a heuristic, from English phrases and interruptions. " +
		"Read each before you count it."},
}

// markdown puts all that came from a history in code spans and fences, where it can do nothing.
func markdown(s *Summary) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\nAt most %d of each kind, worst first. Times are UTC.\n", cardsTitle, cardsOfAKind)
	for _, section := range sections {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n", section.title, section.about)
		n := 0
		for _, c := range s.Cards {
			if c.Kind != section.kind {
				continue
			}
			n++
			fmt.Fprintf(&out, "\n### %d. %s\n\nAt %s\n", n, code(c.Title), code(c.Source))
			for _, q := range c.Quotes {
				fmt.Fprintf(&out, "\n%s at %s, step %d of %s",
					code(q.Who()), code(q.Source), q.Step, code(q.Conversation))
				if q.Time != nil {
					out.WriteString(", " + q.When())
				}
				body := text.Inert(strings.TrimSpace(strings.ReplaceAll(q.Text, "\r\n", "\n")))
				fmt.Fprintf(&out, "\n\n%stext\n%s\n%[1]s\n", fence(body, 3), body)
			}
		}
		if n == 0 {
			out.WriteString("\nNone found.\n")
		}
	}
	return out.String()
}

func code(s string) string {
	s = text.Inert(text.Squeeze(s))
	if s == "" || strings.Contains(s, "`") {
		s = " " + s + " "
	}
	return fence(s, 1) + s + fence(s, 1)
}

// fence is a run of backticks that is longer than any in s.
func fence(s string, least int) string {
	f := strings.Repeat("`", least)
	for strings.Contains(s, f) {
		f += "`"
	}
	return f
}

package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// noteOnScene is a note that names the scene.
func (l loader) noteOnScene(format string, args ...any) {
	l.note("scene %s: "+format, append([]any{l.Name}, args...)...)
}

func (l loader) noteOnCases(rows int, used []string) {
	if rows > len(l.Cases) {
		l.noteOnScene("identical rows count as one case, so %s make %s",
			text.Count(rows, "row"), text.Count(len(l.Cases), "case"))
	}
	inputsDiffer := l.History != "" || slices.ContainsFunc(used, l.Setting.shapedBy)
	if len(l.Cases) > 1 && l.Ask != "" && !inputsDiffer {
		l.noteOnScene("its ask has no {{column}} in double braces, " +
			"so all its cases ask the same question and count as one unit")
	}
	l.noteOnImages()
	l.noteOnUnread()
	l.noteOnUnanswered()
}

func (l loader) noteOnImages() {
	if l.Images != "" && len(l.images.files) == 0 {
		l.noteOnScene("the column %q is empty in every case, so no arm is shown an image", l.Images)
	}
}

// noteOnUnread names each column once. None is used by name, or loading would have refused it.
func (l loader) noteOnUnread() {
	named := map[string]bool{}
	for _, c := range l.Cases {
		for _, column := range c.Row.Columns() {
			if unread, found := table.FindUnread(c.Row.Get(column)); found && !named[column] {
				named[column] = true
				l.noteOnScene("the column %q holds %s; no arm is shown that, and a check or a world gets null",
					column, unread.What)
			}
		}
	}
}

func (l loader) noteOnUnanswered() {
	for _, c := range l.Cases {
		if calls, results := countCalls(c.History); results < calls {
			l.noteOnScene(`a tool call in the history of %s has no result, which many servers refuse; `+
				`follow it with {"role": "tool", "content": "..."}`, c.Row.Place)
			return
		}
	}
}

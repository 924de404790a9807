package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

const doneWhen = "all that the objective asks for is done and a result shows it, or you can say what blocks it"

type briefing struct {
	inner chat.Model
	specs.Briefing
}

// Reply puts the briefing last, and in this request alone, so that all before it
// is what the server has cached.
func (b briefing) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	if words := b.write(req); words != "" {
		req.Log(chat.Aside{Part: briefingPart, Text: words})
		req.Messages = tell(req.Messages, briefingPart, words)
	}
	return b.inner.Reply(ctx, req)
}

func (b briefing) write(req chat.Request) string {
	task, lastTurn := -1, -1
	for i := req.Start; i < len(req.Messages); i++ {
		if role := req.Messages[i].Role; role == chat.Assistant {
			lastTurn = i
		} else if role == chat.User && task < 0 {
			task = i
		}
	}
	if task < 0 || lastTurn < 0 && b.Objective == "" && b.Done == "" {
		return "" // the task itself is the last thing said
	}
	// Tools' words are quoted, as the briefing has the user's voice.
	lines := map[int]string{}
	for _, o := range outcomes(req) {
		call := text.Head(o.Name+" "+o.Arguments, 120)
		if !o.repeat() && o.result.By != loopBreakerPart && (o.result.By != callCheckPart || o.at > lastTurn) {
			lines[o.at] = fmt.Sprintf("%s gave %q", call, text.Head(o.result.Content, 240))
		} else if o.at > lastTurn {
			lines[o.at] = call + " gave nothing that you did not have"
		}
	}
	var learned, fresh []string
	heading := "Objective"
	for i := task + 1; i < len(req.Messages); i++ {
		line := lines[i]
		if m := req.Messages[i]; m.Role == chat.User && m.By == "" {
			line = fmt.Sprintf("the user said %q", text.Head(m.Content, 240))
			heading = "Objective, unless the user has since changed it"
		}
		if line != "" && i > lastTurn {
			fresh = append(fresh, line)
		} else if line != "" && !slices.Contains(latest(learned, b.Learned), line) {
			learned = append(learned, line)
		}
	}
	asked, _, _ := strings.Cut(req.Messages[task].Content, "\n\n"+recalledHeading)
	objective := cmp.Or(b.Objective, ends(asked, taskEnds))
	return fmt.Sprintf("[Briefing]\n%s: %s\nDone when: %s\nLearned so far:%s\nNew since your last turn:%s",
		heading, objective, cmp.Or(b.Done, doneWhen), list(latest(learned, b.Learned)), list(fresh))
}

func latest(lines []string, n int) []string { return lines[max(0, len(lines)-n):] }

// taskEnds is how many characters stand for a long task. The question is usually at its start or its end.
const taskEnds = 800

// ends shortens a long text to its start and its end, of so many characters in all, on one line.
func ends(s string, room int) string {
	s = text.Squeeze(s)
	if len([]rune(s)) <= room {
		return s
	}
	return text.Head(s, room/2) + " " + text.Tail(s, room/2)
}

func list(lines []string) string {
	if len(lines) == 0 {
		return " nothing"
	}
	return "\n- " + strings.Join(lines, "\n- ")
}

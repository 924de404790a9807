package harness

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/trace"
)

// An outcome is a call in a conversation, with its result.
type outcome struct {
	chat.Call
	at     int // the result's place among the messages
	result chat.Message
	first  int // the place of the first result that was the same
}

func (o outcome) repeat() bool { return o.first != o.at }

// outcomes finds repeats as the axis does. What a part answered is not held against the tool's own results.
func outcomes(req chat.Request) (all []outcome) {
	var seen trace.Detector
	calls := map[string]chat.Call{}
	for at := req.Start; at < len(req.Messages); at++ {
		m := req.Messages[at]
		for _, c := range m.Calls {
			calls[c.ID] = c
		}
		if c, known := calls[m.CallID]; known && m.Role == chat.Result {
			m.Content = strings.TrimSuffix(m.Content, "\n\n"+warning)
			o := outcome{c, at, m, at}
			if m.By == "" {
				call := trace.Call{Step: at, Tool: c.Name, Arguments: c.Arguments, Result: m.Content}
				if m.Origin > 0 { // an agent's own tool gave it
					call.Result = trace.WithoutTimings(m.Content)
				}
				if first := seen.See(call); first >= 0 {
					o.first = first
				}
			}
			all = append(all, o)
		}
	}
	return all
}

// tell adds a part's words to the end of a request. Some templates refuse two
// user turns in a row, so they join one that is there.
func tell(messages []chat.Message, part, words string) []chat.Message {
	messages = slices.Clone(messages)
	if last := len(messages) - 1; last >= 0 && messages[last].Role == chat.User {
		messages[last].Content += "\n\n" + words
		return messages
	}
	return append(messages, chat.Message{Role: chat.User, Content: words, By: part})
}

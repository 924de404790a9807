package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/memory"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/redact"
)

// What an episode has room for, in characters. With the words between them, they stay within an entry's 2,000.
const (
	taskRoom    = 280
	decidedRoom = 280
	heardRoom   = 280 // for the last result or user's turn, and again for the check's words
	callRoom    = 70  // for each call that is listed, and again for its result
	listedCalls = 4
)

// episodeOf tells of a conversation whose task is at req.Start. It quotes, and asks no model,
// so it costs no tokens and cannot make up a lesson.
func episodeOf(req chat.Request, checked checkings, keys provider.Keys) memory.Episode {
	e := excerpts{keys}
	turns := req.Messages[req.Start:]
	learned := slices.DeleteFunc([]string{checked.tell(e), e.lastHeard(turns[1:])}, isEmpty)
	if len(learned) == 0 {
		learned = []string{"Nothing checked the reply."}
	}
	return memory.Episode{
		Text:    "The task was: " + e.of(ownWords(turns[0]), taskRoom),
		Tried:   e.ofCalls(outcomes(req)),
		Decided: e.lastTurn(turns),
		Learned: strings.Join(learned, "\n"),
	}
}

func isEmpty(s string) bool { return s == "" }

// excerpts shorten what was said, for a memory that lasts and that other clients read.
type excerpts struct{ keys provider.Keys }

// of gives both ends of a text on one line. Secrets are struck first, as half of one would not be known.
func (e excerpts) of(s string, room int) string {
	s = e.keys.FromReply(s)
	if redact.Secret(s) {
		s = redact.Text(s)
	}
	return ends(s, room)
}

func (e excerpts) ofCalls(calls []outcome) string {
	var lines []string
	if len(calls) > listedCalls {
		lines = append(lines, fmt.Sprintf("%d calls, of which the last were:", len(calls)))
	}
	for _, o := range calls[max(0, len(calls)-listedCalls):] {
		lines = append(lines, e.of(o.Name+" "+o.Arguments, callRoom)+" gave: "+e.of(o.result.Content, callRoom))
	}
	return strings.Join(lines, "\n")
}

// lastTurn is the model's last words, or the calls with which it ended.
func (e excerpts) lastTurn(turns []chat.Message) string {
	for _, m := range slices.Backward(turns) {
		if !byModel(m) {
			continue
		}
		said := m.Content
		for _, c := range m.Calls {
			said += " " + c.Name + " " + c.Arguments
		}
		if strings.TrimSpace(said) != "" {
			return e.of(said, decidedRoom)
		}
	}
	return ""
}

// lastHeard is the last answer that the model got, from a tool or from the user.
func (e excerpts) lastHeard(turns []chat.Message) string {
	for _, m := range slices.Backward(turns) {
		switch m.Role {
		case chat.Result:
			return "The last result was: " + e.of(m.Content, heardRoom)
		case chat.User:
			return "The user last said: " + e.of(ownWords(m), heardRoom)
		}
	}
	return ""
}

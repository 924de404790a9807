package visit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/conversation"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/world"
)

// Replay plays the arm's turns of a stored cell again in a world that has just been entered, and returns the visit
// as it ended. The user's turns and the results of MCP servers are taken as recorded.
// If the world answers otherwise than was stored, the error is a [Departure].
func Replay(ctx context.Context, state *world.State, question string, play *cell.Play) (*Visit, error) {
	parts := Parts{World: state, Question: question}
	if len(play.MCPTools) > 0 {
		parts.Servers = []ToolSet{newRecordedTools(play)}
	}
	if play.Conversation != nil {
		parts.User = newRecordedUser(play)
	}
	events := play.Events
	v, err := Begin(ctx, parts)
	for err == nil && v.ending == "" && len(v.events) < len(events) && events[len(v.events)].Role == chat.Assistant {
		turn := events[len(v.events):]
		if end := slices.IndexFunc(turn, func(e cell.Event) bool { return e.Role != chat.Assistant }); end >= 0 {
			turn = turn[:end]
		}
		_, _, err = v.Take(ctx, turn)
	}
	if err != nil {
		return nil, err
	}
	for step := range max(len(events), len(v.events)) {
		if stored, replayed := spell(events, step), spell(v.events, step); stored != replayed {
			return nil, Departure(fmt.Sprintf("the event at step %d is %s, and the world gives %s",
				step, text.Head(stored, 200), text.Head(replayed, 200)))
		}
	}
	return v, nil
}

// A Departure says where a replay left the stored events.
type Departure string

func (d Departure) Error() string { return string(d) }

func spell(events []cell.Event, step int) string {
	if step >= len(events) {
		return "nothing"
	}
	e, kind := events[step], ""
	if e.Bad {
		kind = "bad "
	}
	return fmt.Sprintf("%s%s %q", kind, strings.TrimSpace(e.Type+" "+e.Tool), e.Content)
}

// recordedTools stand in for all the MCP servers of a stored play.
type recordedTools struct {
	tools []chat.Tool
	// results are those that are yet to be given.
	results []cell.Event
}

func newRecordedTools(play *cell.Play) *recordedTools {
	r := &recordedTools{}
	for _, name := range play.MCPTools {
		r.tools = append(r.tools, chat.Tool{Name: name})
	}
	for _, e := range play.Events {
		if e.Type == cell.ToolResult && slices.Contains(play.MCPTools, e.Tool) {
			r.results = append(r.results, e)
		}
	}
	return r
}

func (r *recordedTools) Tools() []chat.Tool { return r.tools }

// Budget has a call with no recorded result dropped, as it was when it was made.
func (r *recordedTools) Budget() int { return len(r.results) }

func (r *recordedTools) Call(context.Context, string, string) (cell.Outcome, error) {
	result := r.results[0]
	r.results = r.results[1:]
	return cell.Outcome{Reply: result.Content, Bad: result.Bad}, nil
}

// A recordedUser says again what the user of a stored play said.
type recordedUser struct{ *conversation.Script }

func newRecordedUser(play *cell.Play) *recordedUser {
	var turns []string
	for _, e := range play.Events {
		if e.Role == chat.User && e.Type == cell.Message {
			turns = append(turns, e.Content)
		}
	}
	return &recordedUser{conversation.NewScript(turns)}
}

// Open always takes a turn, since the stored ones begin with the opening, whoever gave that.
func (u *recordedUser) Open(ctx context.Context, given string) (string, error) {
	words, _, err := u.Answer(ctx, "")
	if given != "" {
		return given, err
	}
	return words, err
}

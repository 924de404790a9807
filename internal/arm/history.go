package arm

import "github.com/masterwork/masterwork/internal/chat"

// An earlierTurn is a turn of a case's history as a command gets it, in the shape of OpenAI's chat messages.
type earlierTurn struct {
	Role    string        `json:"role"`
	Content string        `json:"content"`
	Calls   []earlierCall `json:"tool_calls,omitempty"`
	CallID  string        `json:"tool_call_id,omitempty"`
}

type earlierCall struct {
	ID       string            `json:"id"`
	Type     string            `json:"type"`
	Function map[string]string `json:"function"`
}

func earlierTurns(history []chat.Message) (turns []earlierTurn) {
	for _, m := range history {
		turn := earlierTurn{Role: m.Role, Content: m.Content, CallID: m.CallID}
		for _, c := range m.Calls {
			function := map[string]string{"name": c.Name, "arguments": c.Arguments}
			turn.Calls = append(turn.Calls, earlierCall{c.ID, "function", function})
		}
		turns = append(turns, turn)
	}
	return turns
}

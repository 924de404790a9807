package cell

import "github.com/masterwork/masterwork/internal/chat"

// EarlierEvents are a case's earlier turns, as the events with which its plays open.
func EarlierEvents(history []chat.Message) []Event {
	events := make([]Event, 0, len(history)+2)
	tools := map[string]string{} // by the id of the call
	for _, m := range history {
		switch {
		case m.Role == chat.Result:
			events = append(events, Event{Role: m.Role, Type: ToolResult, Tool: tools[m.CallID], Content: m.Content})
		case m.Content != "" || len(m.Calls) == 0:
			events = append(events, Event{Role: m.Role, Type: Message, Content: m.Content})
		}
		for _, c := range m.Calls {
			tools[c.ID] = c.Name
			events = append(events, Event{Role: m.Role, Type: ToolCall, Tool: c.Name, Content: c.Arguments})
		}
	}
	return events
}

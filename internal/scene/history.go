package scene

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// A writtenTurn is an earlier turn in the shape of OpenAI's chat messages.
type writtenTurn struct {
	Role      string
	Content   string
	Calls     []writtenCall `json:"tool_calls"`
	CallID    string        `json:"tool_call_id"`
	OlderCall any           `json:"function_call"`
}

// A writtenCall has its name and arguments under function, or beside its id.
type writtenCall struct {
	ID string
	writtenFunction
	Function writtenFunction
}

type writtenFunction struct {
	Name      string
	Arguments json.RawMessage
}

// parseHistory reads earlier turns. The first release dropped their calls, and took no results.
func parseHistory(turns string, asFirstRead bool) (history []chat.Message, err error) {
	if asFirstRead {
		err = json.Unmarshal([]byte(turns), &history)
		return history, err
	}
	var written []writtenTurn
	if json.Unmarshal([]byte(turns), &written) != nil {
		return nil, fmt.Errorf("found %s, and each content must be one text", text.Excerpt(turns))
	}
	c := historyReader{ids: map[string]bool{}}
	for _, turn := range written {
		m, err := c.message(turn)
		if err != nil {
			return nil, err
		}
		history = append(history, m)
	}
	return history, nil
}

// A historyReader pairs the results in a history with their calls.
type historyReader struct {
	ids map[string]bool // of all calls so far
	// waiting are the last turn's calls that have no result yet.
	waiting []waitingCall
}

// A waitingCall has the id that was written, if any, and the one that is sent.
type waitingCall struct{ written, sent string }

func (c *historyReader) message(turn writtenTurn) (m chat.Message, err error) {
	m = chat.Message{Role: turn.Role, Content: turn.Content}
	switch {
	case !slices.Contains([]string{chat.User, chat.Assistant, chat.Result}, turn.Role):
		return m, fmt.Errorf("a role is user, assistant or tool, not %s", text.Excerpt(turn.Role))
	case turn.OlderCall != nil:
		return m, errors.New("a turn has a function_call, which must be written as tool_calls")
	case len(turn.Calls) > 0 && turn.Role != chat.Assistant:
		return m, errors.New("only an assistant's turn may have tool_calls")
	case turn.Role == chat.Result:
		m.CallID, err = c.answer(turn.CallID)
		return m, err
	}
	c.waiting = nil
	for _, written := range turn.Calls {
		call, err := c.call(written)
		if err != nil {
			return m, err
		}
		m.Calls = append(m.Calls, call)
	}
	return m, nil
}

func (c *historyReader) call(written writtenCall) (chat.Call, error) {
	f := written.Function
	if f.Name == "" {
		f = written.writtenFunction
	}
	if f.Name == "" {
		return chat.Call{}, errors.New("a tool call has no name")
	}
	// The arguments are an object, or a text that holds one.
	var arguments string
	if json.Unmarshal(f.Arguments, &arguments) != nil {
		arguments = string(f.Arguments)
	}
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	if !strings.HasPrefix(arguments, "{") || !json.Valid([]byte(arguments)) {
		return chat.Call{}, fmt.Errorf("the arguments of %s are not a JSON object", text.Excerpt(f.Name))
	}
	// Servers need every call to have an id of its own.
	id := written.ID
	for n := len(c.ids) + 1; id == "" || c.ids[id]; n++ {
		id = fmt.Sprintf("call%05d", n)
	}
	c.ids[id] = true
	c.waiting = append(c.waiting, waitingCall{written.ID, id})
	return chat.Call{ID: id, Name: f.Name, Arguments: arguments}, nil
}

// answer returns the id of the call that a result names, or else of the first that waits.
func (c *historyReader) answer(written string) (string, error) {
	i := slices.IndexFunc(c.waiting, func(w waitingCall) bool { return written == "" || w.written == written })
	if i < 0 {
		return "", errors.New("a tool's result answers no call of the turn before it")
	}
	id := c.waiting[i].sent
	c.waiting = slices.Delete(c.waiting, i, i+1)
	return id, nil
}

// countCalls counts a history's calls, and their results.
func countCalls(history []chat.Message) (calls, results int) {
	for _, m := range history {
		calls += len(m.Calls)
		if m.Role == chat.Result {
			results++
		}
	}
	return calls, results
}

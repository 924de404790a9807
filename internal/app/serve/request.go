package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// A completionRequest is what a client sends.
type completionRequest struct {
	Messages []struct {
		Role    string
		Content json.RawMessage
		CallID  string `json:"tool_call_id"`
		Calls   []struct {
			ID       string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
	Tools         []struct{ Function chat.Tool }
	Seed, N       *int
	Stream        bool
	StreamOptions struct {
		Usage bool `json:"include_usage"`
	} `json:"stream_options"`

	fields map[string]json.RawMessage
}

func bad(format string, args ...any) *problem {
	return &problem{http.StatusBadRequest, "invalid_request", fmt.Sprintf(format, args...)}
}

func parse(body []byte) (c completionRequest, _ *problem) {
	err := cmp.Or(json.Unmarshal(body, &c.fields), json.Unmarshal(body, &c))
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := cmp.Or(wrong.Field, "the body")
		return c, bad("%s cannot be a JSON %s; send a chat completions request", field, wrong.Value)
	}
	if err != nil {
		return c, bad("the body is not JSON: %v", err)
	}
	if c.N != nil && *c.N != 1 {
		return c, bad("n must be 1; ask again for another reply")
	}
	return c, nil
}

// request is what a run would ask in the same conversation.
func (s *server) request(c completionRequest) (req chat.Request, p *problem) {
	req = chat.Request{Seed: chat.NoSeed, Rehearse: func(bool) (chat.Message, error) {
		return chat.Message{Content: "This is the simulated model, which has no answers outside a scene."}, nil
	}}
	if c.Seed != nil {
		req.Seed = *c.Seed
	}
	for i, t := range c.Tools {
		if t.Function.Name == "" {
			return req, bad("tools[%d] has no function.name; only function tools are served", i)
		}
		req.Tools = append(req.Tools, t.Function)
	}
	if name := s.kind.Harness().Clash(req.Tools); name != "" {
		return req, bad("the arm's memory has a tool named %s; rename yours", name)
	}
	system, turns, p := c.conversation()
	if p != nil {
		return req, p
	}
	// As in a run, the question is a world's task, or the last thing asked.
	question := -1
	for i, m := range turns {
		if m.Role == chat.User && (question < 0 || len(req.Tools) == 0) {
			question = i
		}
	}
	if question < 0 {
		return req, bad("messages holds no user turn")
	}
	asked := turns[question].Content
	turns[question] = s.kind.Ask(asked)
	turns[question].Asked = asked
	thread := []string{fmt.Sprint(req.Seed), string(c.fields["user"]), seal.Canonical(c.fields["tools"])}
	req.Thread = seal.Hash(append(thread, system...)...)

	preamble := s.preambleWith(system)
	req.Start = len(preamble)
	req.Messages = slices.Concat(preamble, turns)
	req.Params = s.passed(c.fields)
	return req, nil
}

// preambleWith is the arm's preamble, with the client's system text after the arm's own.
func (s *server) preambleWith(system []string) []chat.Message {
	preamble := s.Preamble()
	if len(system) == 0 {
		return preamble
	}
	s.say("a client sent system text, which follows the arm's own and is no part of what was measured")
	if s.System != "" {
		system = slices.Insert(system, 0, s.System)
		preamble = preamble[1:]
	}
	return slices.Insert(preamble, 0, chat.Message{Role: chat.System, Content: strings.Join(system, "\n\n")})
}

func (c completionRequest) conversation() (system []string, turns []chat.Message, _ *problem) {
	for i, m := range c.Messages {
		content, ok := textOf(m.Content)
		switch {
		case !ok:
			return nil, nil, bad("messages[%d].content is not text, and only text is served", i)
		case m.Role == chat.System, m.Role == "developer":
			system = append(system, content)
			continue
		case m.Role != chat.User && m.Role != chat.Assistant && m.Role != chat.Result:
			return nil, nil, bad("messages[%d].role must be system, developer, user, assistant or tool", i)
		}
		turn := chat.Message{Role: m.Role, Content: content, CallID: m.CallID}
		for _, call := range m.Calls {
			function := call.Function
			turn.Calls = append(turn.Calls, chat.Call{ID: call.ID, Name: function.Name, Arguments: function.Arguments})
		}
		turns = append(turns, turn)
	}
	return system, turns, nil
}

func textOf(content json.RawMessage) (words string, ok bool) {
	if content == nil || json.Unmarshal(content, &words) == nil {
		return words, true
	}
	var parts []struct{ Type, Text string }
	ok = json.Unmarshal(content, &parts) == nil
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.Text)
		ok = ok && part.Type == "text"
	}
	return strings.Join(texts, "\n"), ok
}

var (
	// read are the fields that the request is made from, or that shape nothing.
	read = []string{"model", "messages", "tools", "seed", "n", "stream", "stream_options", "user", "metadata", "store"}
	// forms say what form a client can take a reply in. Sampling is the arm's alone.
	forms = []string{
		"max_tokens", "max_completion_tokens", "stop", "response_format", "tool_choice", "parallel_tool_calls",
	}
)

// passed picks the client's fields that go upstream.
func (s *server) passed(fields map[string]json.RawMessage) map[string]json.RawMessage {
	params := map[string]json.RawMessage{}
	own := s.Needs().Model.Params
	armLimitsTokens := own["max_tokens"] != nil || own["max_completion_tokens"] != nil
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(read, name) || string(fields[name]) == "null" {
			continue
		}
		isLimit := strings.HasPrefix(name, "max_")
		setByArm := own[name] != nil || isLimit && armLimitsTokens
		apiTakesIt := s.Needs().Model.SpeaksChatCompletions() || isLimit
		switch {
		case !slices.Contains(forms, name), setByArm, !apiTakesIt:
			s.say(fmt.Sprintf("a client sent %.40q, which is ignored: the arm's own settings hold", name))
		case !s.Needs().Model.SpeaksChatCompletions():
			params["max_tokens"] = fields[name]
		default:
			params[name] = fields[name]
		}
	}
	return params
}

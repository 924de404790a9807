package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

type object = map[string]any

// A mock is one API's server: strict in what it takes, and told what to say.
type mock struct {
	api, route, keyHeader string
	// hear reads a request, or gives the real server's reason to refuse it.
	hear func(http.Header, []byte) (heard, error)
	say  func(said) object
	fail func(kind, message string) object
	// Its own spellings of errors that both have.
	overflow, overload, spent answer
}

// heard is a request in no dialect's words.
type heard struct {
	Lines []string // "role: text", "call ID NAME ARGUMENTS", "result ID TEXT" and "thought TEXT"
	Tools []string
}

// said is a reply in no dialect's words. It always takes 100 tokens in, 40 of them cached, and 10 out.
type said struct {
	text, thought string
	calls         []chat.Call
	finish        chat.Finish
	unfinished    bool
}

var plainName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// objections gathers what a server would hold against a request.
type objections []error

func (o *objections) when(bad bool, message string) {
	if bad {
		*o = append(*o, errors.New(message))
	}
}

// pairing checks that calls are sound, and that each is answered at once.
type pairing struct {
	objections
	heard
	seen, open []string
}

func (p *pairing) call(id, name, arguments string) {
	var o object
	p.when(json.Unmarshal([]byte(arguments), &o) != nil || o == nil, "arguments are not an object")
	p.when(!plainName.MatchString(id) || !plainName.MatchString(name), "bad id or name")
	p.when(slices.Contains(p.seen, id), "ids must be unique")
	p.seen, p.open = append(p.seen, id), append(p.open, id)
	p.Lines = append(p.Lines, fmt.Sprint("call ", id, " ", name, " ", arguments))
}

func (p *pairing) result(id, content string) {
	p.when(!slices.Contains(p.open, id), "a result answers no call")
	p.open = slices.DeleteFunc(p.open, func(open string) bool { return open == id })
	p.Lines = append(p.Lines, strings.TrimSpace("result "+id+" "+content))
}

func (p *pairing) settled() { p.when(len(p.open) > 0, "a call has no result") }

func (p *pairing) tool(name string, schema object) {
	p.when(schema["type"] != "object", "a tool's schema must be an object's")
	p.Tools = append(p.Tools, name)
}

var openAIMock = mock{
	route: "/v1/chat/completions", keyHeader: "Authorization", hear: hearOpenAI, say: sayOpenAI,
	fail:     func(kind, message string) object { return object{"error": object{"type": kind, "message": message}} },
	overflow: failing(400, "exceed_context_size_error", "request (9000 tokens) is too large"),
	overload: answer{status: 503, kind: "server_error", message: "overloaded", wait: "0.001"},
	spent:    failing(429, "insufficient_quota", "You exceeded your current quota"),
}

func hearOpenAI(_ http.Header, body []byte) (heard, error) {
	var req struct {
		Choice any `json:"tool_choice"`
		Tools  []struct {
			Type     string
			Function struct {
				Name       string
				Parameters object
			}
		}
		Messages []struct {
			Role    string
			Content *string
			Thought string `json:"reasoning_content"`
			CallID  string `json:"tool_call_id"`
			Calls   []struct {
				ID, Type string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(body, &req); err != nil {
		return heard{}, err
	}
	var p pairing
	p.when(req.Tools != nil && len(req.Tools) == 0, "tools is empty")
	p.when(req.Choice != nil && req.Tools == nil, "tool_choice without tools")
	for _, t := range req.Tools {
		p.when(t.Type != "function", "a tool has no type")
		p.tool(t.Function.Name, t.Function.Parameters)
	}
	for _, m := range req.Messages {
		p.when(m.Content == nil && len(m.Calls) == 0, "null content")
		content := *cmp.Or(m.Content, new(""))
		if m.Role == "tool" {
			p.result(m.CallID, content)
			continue
		}
		if p.settled(); m.Thought != "" {
			p.Lines = append(p.Lines, "thought "+m.Thought)
		}
		if content != "" {
			p.Lines = append(p.Lines, m.Role+": "+content)
		}
		for _, c := range m.Calls {
			p.when(c.Type != "function", "a call has no type")
			p.call(c.ID, c.Function.Name, c.Function.Arguments)
		}
	}
	p.settled()
	return p.heard, errors.Join(p.objections...)
}

func sayOpenAI(s said) object {
	message := object{"role": "assistant", "content": nil, "reasoning_content": nil}
	if s.text != "" {
		message["content"] = s.text
	}
	if s.thought != "" {
		message["reasoning_content"] = s.thought
	}
	var calls []object
	for _, c := range s.calls {
		calls = append(calls, object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}})
	}
	message["tool_calls"] = calls
	choice := object{"message": message, "finish_reason": []string{"stop", "length", "content_filter"}[s.finish]}
	if s.unfinished {
		choice["finish_reason"] = nil
	}
	return object{"model": "m-1", "choices": []object{choice}, "usage": object{
		"prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": object{"cached_tokens": 40},
	}}
}

var anthropicMock = mock{
	api: "anthropic", route: "/v1/messages", keyHeader: "X-Api-Key", hear: hearAnthropic, say: sayAnthropic,
	fail: func(kind, message string) object {
		return object{"type": "error", "error": object{"type": kind, "message": message}}
	},
	overflow: failing(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
	overload: failing(529, "overloaded_error", "Overloaded"),
	spent:    failing(400, "invalid_request_error", "Your credit balance is too low to access the API."),
}

func hearAnthropic(h http.Header, body []byte) (heard, error) {
	var req struct {
		Model, System string
		Temperature   float64
		Max           int `json:"max_tokens"`
		Choice        any `json:"tool_choice"`
		Tools         []struct {
			Name, Description string
			Schema            object `json:"input_schema"`
		}
		Messages []struct {
			Role    string
			Content []struct {
				Type, Text, Thinking, Signature, ID, Name, Content string
				Input                                              json.RawMessage
				CallID                                             string `json:"tool_use_id"`
				Bad                                                bool   `json:"is_error"`
			}
		}
	}
	strict := json.NewDecoder(strings.NewReader(string(body)))
	strict.DisallowUnknownFields() // such as seed
	if err := strict.Decode(&req); err != nil {
		return heard{}, err
	}
	var p pairing
	p.when(h.Get("Anthropic-Version") == "" || req.Max < 1, "a version and max_tokens are required")
	p.when(req.Choice != nil && req.Tools == nil, "tool_choice without tools")
	for _, t := range req.Tools {
		p.tool(t.Name, t.Schema)
	}
	if req.System != "" {
		p.Lines = append(p.Lines, "system: "+req.System)
	}
	for _, m := range req.Messages {
		p.when(m.Role != "user" && m.Role != "assistant" || len(m.Content) == 0, "bad role, or no content")
		for i, b := range m.Content {
			switch b.Type {
			case "text":
				p.when(blank(b.Text), "blank text")
				p.Lines = append(p.Lines, m.Role+": "+b.Text)
			case "thinking":
				p.when(b.Signature != "signed "+b.Thinking || i == len(m.Content)-1, "thinking was changed, or ends a turn")
				p.Lines = append(p.Lines, "thought "+b.Thinking)
			case "tool_use":
				p.call(b.ID, b.Name, string(b.Input))
			default:
				p.when(b.Type != "tool_result" || m.Role != "user" || b.Bad && b.Content == "", "bad result")
				p.result(b.CallID, b.Content)
			}
		}
		if m.Role == "user" {
			p.settled()
		}
	}
	p.settled()
	return p.heard, errors.Join(p.objections...)
}

func sayAnthropic(s said) object {
	blocks := []object{}
	if s.thought != "" {
		blocks = append(blocks, object{"type": "thinking", "thinking": s.thought, "signature": "signed " + s.thought})
	}
	if s.text != "" {
		blocks = append(blocks, object{"type": "text", "text": s.text})
	}
	for _, c := range s.calls {
		if !json.Valid([]byte(c.Arguments)) {
			c.Arguments += "}" // it closes what was cut off
		}
		blocks = append(blocks, object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": json.RawMessage(c.Arguments)})
	}
	reply := object{"model": "m-1", "content": blocks, "stop_reason": []string{"end_turn", "max_tokens", "refusal"}[s.finish], "usage": object{
		"input_tokens": 35, "cache_creation_input_tokens": 25, "cache_read_input_tokens": 40, "output_tokens": 10,
	}}
	if s.unfinished {
		reply["stop_reason"] = nil
	} else if s.calls != nil && s.finish == chat.Stopped {
		reply["stop_reason"] = "tool_use"
	}
	return reply
}

package dialect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
)

// completions is the chat completions API, which most servers speak.
//
// A turn's Thinking is an object of the fields that go back with it. Its content is among them if that came as parts.
type completions struct{}

var completionsFacts = Facts{
	Route:       "/chat/completions",
	KeyHeader:   "Authorization",
	LimitParams: []string{"max_tokens", "max_completion_tokens"},
	FinishField: "choices[0].finish_reason",
	FinalEvent:  "[DONE]",
	Server:      "an OpenAI-compatible base address",
}

func (completions) Facts() Facts { return completionsFacts }

func (completions) WriteRequest(req Request) any {
	var tools []any
	for _, t := range req.Tools {
		tools = append(tools, object{"type": "function", "function": functionOf(t)})
	}
	turns := slices.Grow([]any(nil), len(req.Messages))
	for _, m := range moveResultImages(req.Messages) {
		turns = append(turns, writeTurn(m, req.Tools))
	}
	body := bodyOf(req, tools)
	body["messages"] = turns
	if req.Mute {
		body["tool_choice"] = "none"
	}
	if req.Seed != chat.NoSeed {
		body["seed"] = req.Seed
	}
	if req.Stream && req.StreamUsage {
		body["stream_options"] = Overlay(encode(object{"include_usage": true}), req.Params["stream_options"])
	}
	return body
}

// moveResultImages puts the images of a turn's results in a user's turn after them, as only that may hold any.
func moveResultImages(messages []chat.Message) []chat.Message {
	hasImages := func(m chat.Message) bool { return m.Role == chat.Result && len(m.Images) > 0 }
	if !slices.ContainsFunc(messages, hasImages) {
		return messages
	}
	var moved []chat.Message
	shown := chat.Message{Role: chat.User}
	for i, m := range messages {
		if hasImages(m) {
			shown.Content += "The result of " + m.CallID + " shows:"
			for _, image := range m.Images {
				image.At = len(shown.Content)
				shown.Images = append(shown.Images, image)
			}
			m.Images = nil
		}
		moved = append(moved, m)
		resultsEnd := i+1 == len(messages) || messages[i+1].Role != chat.Result
		if resultsEnd && shown.Images != nil {
			moved = append(moved, shown)
			shown = chat.Message{Role: chat.User}
		}
	}
	return moved
}

// A completionsTurn is a message with no fields but the usual ones.
type completionsTurn struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
	Calls   []any  `json:"tool_calls,omitempty"`
	CallID  string `json:"tool_call_id,omitempty"`
}

func writeTurn(m chat.Message, offered []chat.Tool) any {
	turn := completionsTurn{Role: m.Role, Content: contentOf(m, textPart, imageURLPart), CallID: m.CallID}
	if m.Content == "" && len(m.Calls) > 0 {
		turn.Content = nil // only beside calls: Ollama refuses it elsewhere
	}
	for _, c := range m.Calls {
		name, arguments := resendable(c, offered)
		c.Name, c.Arguments = name, string(arguments)
		turn.Calls = append(turn.Calls, writeToolCall(c))
	}
	if len(m.Thinking) == 0 {
		return turn
	}
	fields := fieldsOf(m.Thinking)
	if Present(fields["content"]) {
		turn.Content = withText(fields["content"], m.Content)
	}
	return Overlay(m.Thinking, encode(turn))
}

// withText gives the parts as they came, unless the turn's text has been changed since.
func withText(parts json.RawMessage, text string) any {
	content, _ := readReplyContent(parts)
	if content.text == text {
		return parts
	}
	if blank(text) {
		return content.others
	}
	return append(content.others, encode(textPart(text)))
}

func writeToolCall(c chat.Call) object {
	if c.Freeform {
		return object{"id": c.ID, "type": "custom", "custom": object{"name": c.Name, "input": c.Arguments}}
	}
	called := object{"name": c.Name, "arguments": c.Arguments}
	if c.Extra != "" {
		withExtra(called, string(fieldsOf(c.Extra)["function"]))
	}
	return withExtra(object{"id": c.ID, "type": "function", "function": called}, c.Extra)
}

func imageURLPart(image chat.Image) any {
	source := object{"url": image.URL}
	if image.Detail != "" {
		source["detail"] = image.Detail
	}
	return object{"type": "image_url", "image_url": source}
}

func (completions) ReadRequest(body []byte) (req Request, err error) {
	var sent struct {
		Model         string
		Messages      []Fields
		Tools         []struct{ Function function }
		Seed, N       *int
		Stream        bool
		StreamOptions struct {
			Usage bool `json:"include_usage"`
		} `json:"stream_options"`
	}
	fields, err := decodeRequest(body, &sent, "chat completions")
	if err != nil {
		return req, err
	}
	if sent.N != nil && *sent.N != 1 {
		return req, errors.New("n must be 1; ask again for another reply")
	}
	req = Request{Model: sent.Model, Stream: sent.Stream, StreamUsage: sent.StreamOptions.Usage}
	req.User = string(fields["user"])
	req.Seed = *cmp.Or(sent.Seed, new(chat.NoSeed))
	req.Params = without(fields,
		"model", "messages", "tools", "seed", "n", "stream", "stream_options", "user", "metadata", "store")
	for i, t := range sent.Tools {
		if t.Function.Name == "" {
			return req, fmt.Errorf("tools[%d] has no function.name; only function tools are served", i)
		}
		req.Tools = append(req.Tools, chat.Tool(t.Function))
	}
	for i, turn := range sent.Messages {
		m, err := readTurn(turn)
		if err != nil {
			return req, fmt.Errorf("messages[%d].%w", i, err)
		}
		req.Messages = append(req.Messages, m)
	}
	return req, nil
}

func readTurn(turn Fields) (chat.Message, error) {
	role := roleOf(stringOf(turn["role"]))
	if role == "" {
		return chat.Message{}, errors.New("role must be system, developer, user, assistant or tool")
	}
	if role == chat.Assistant {
		return readAssistantTurn(turn)
	}
	m, err := readContent(turn["content"], readCompletionsPart)
	if err != nil {
		return m, fmt.Errorf("content %w", err)
	}
	m.Role, m.CallID = role, stringOf(turn["tool_call_id"])
	return m, nil
}

func readAssistantTurn(turn Fields) (chat.Message, error) {
	if Present(turn["reasoning"]) {
		delete(turn, "reasoning_content") // it is the writer's copy, which the model's server may refuse
	}
	r, ok := readMessage(turn)
	if !ok {
		return chat.Message{}, errors.New("content or tool_calls does not have the shape of a reply's")
	}
	r.Text = cmp.Or(r.Text, r.Refusal)
	return r.Turn(), nil
}

func readCompletionsPart(raw json.RawMessage) (text string, image chat.Image, ok bool) {
	var part struct {
		Type, Text string
		Image      struct{ URL, Detail string } `json:"image_url"`
	}
	if json.Unmarshal(raw, &part) != nil {
		return "", image, false
	}
	if part.Type == "image_url" {
		return "", chat.Image{URL: part.Image.URL, Detail: part.Image.Detail}, part.Image.URL != ""
	}
	return part.Text, image, part.Type == "text"
}

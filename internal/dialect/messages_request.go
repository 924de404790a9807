package dialect

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// messages is Anthropic's Messages API.
type messages struct{}

var messagesFacts = Facts{
	API:         "anthropic",
	Route:       "/messages",
	KeyHeader:   "X-Api-Key",
	Headers:     map[string]string{"Anthropic-Version": "2023-06-01"},
	LimitParams: []string{"max_tokens"},
	FinishField: "stop_reason",
	FinalEvent:  "message_stop",
	Server:      "the base address of a Messages API",
}

func (messages) Facts() Facts { return messagesFacts }

const (
	// answerTokens is max_tokens when the params give none, as the API demands one.
	answerTokens = 4096
	// thinkingTokens are added for thinking that has no budget. Above about 21,000 in all, a reply must be streamed.
	thinkingTokens = 16384
	// nothing stands in for a blank text that cannot be left out, as the API refuses those.
	nothing = "(empty)"
)

func (messages) WriteRequest(req Request) any {
	var tools []any
	for _, t := range req.Tools {
		tool := object{"name": t.Name, "description": t.Description, "input_schema": objectSchema(t.Parameters)}
		if t.Strict != nil && *t.Strict {
			tool["strict"] = true
		}
		tools = append(tools, tool)
	}
	body := bodyOf(req, tools)
	if req.Mute {
		body["tool_choice"] = object{"type": "none"}
	}
	if !Present(req.Params["max_tokens"]) {
		body["max_tokens"] = maxTokens(req.Params)
	}
	system, turns := writeConversation(req)
	body["messages"] = turns
	if len(system) > 0 {
		body["system"] = strings.Join(system, "\n\n")
	}
	return body
}

// thinkingOf gives whether the params have the model think, and the budget for that if they set one.
func thinkingOf(params Fields) (thinks bool, budget int) {
	var asked struct {
		Type   string
		Budget float64 `json:"budget_tokens"`
	}
	_ = json.Unmarshal(params["thinking"], &asked) // the server judges its shape
	return asked.Type != "" && asked.Type != "disabled", int(asked.Budget)
}

// maxTokens is the limit for params that set none.
func maxTokens(params Fields) int {
	thinks, budget := thinkingOf(params)
	if thinks && budget == 0 {
		return answerTokens + thinkingTokens
	}
	return answerTokens + budget
}

type messagesTurn struct {
	Role    string `json:"role"`
	Content []any  `json:"content"`
}

func writeConversation(req Request) (system []string, turns []messagesTurn) {
	add := func(role string, blocks ...any) {
		// Joining a role's turns puts all of a turn's results in one message, as they must be.
		if last := len(turns) - 1; last >= 0 && turns[last].Role == role {
			turns[last].Content = append(turns[last].Content, blocks...)
		} else if len(blocks) > 0 {
			turns = append(turns, messagesTurn{role, blocks})
		}
	}
	for _, m := range req.Messages {
		switch {
		case m.Role == chat.Assistant:
			add(chat.Assistant, writeBlocks(m, req.Tools)...)
		case m.Role == chat.Result:
			add(chat.User, resultBlock(m))
		case m.Role != chat.System && blank(m.Content) && len(m.Images) == 0:
			add(m.Role, textPart(nothing)) // left out, it would have the model continue its own turn
		case m.Role != chat.System:
			add(m.Role, partsOf(m, textPart, imageBlock)...)
		case !blank(m.Content):
			system = append(system, m.Content)
		}
	}
	return system, turns
}

func imageBlock(image chat.Image) any {
	source := object{"type": "url", "url": image.URL}
	if inline, isInline := strings.CutPrefix(image.URL, "data:"); isInline {
		mediaType, data, _ := strings.Cut(inline, ";base64,")
		source = object{"type": "base64", "media_type": mediaType, "data": data}
	}
	return object{"type": "image", "source": source}
}

func resultBlock(m chat.Message) any {
	block := object{"type": "tool_result", "tool_use_id": m.CallID}
	if m.Bad {
		block["is_error"], block["content"] = true, nothing
	}
	if !blank(m.Content) || len(m.Images) > 0 {
		block["content"] = contentOf(m, textPart, imageBlock)
	}
	return block
}

func writeBlocks(m chat.Message, offered []chat.Tool) (blocks []any) {
	end := 0 // a turn may not end in thinking
	for _, s := range stepsOf(m) {
		switch {
		case s.block != nil:
			blocks = append(blocks, s.block)
		case s.call != nil:
			name, input := resendable(*s.call, offered)
			use := object{"type": "tool_use", "id": s.call.ID, "name": name, "input": input}
			blocks = append(blocks, withExtra(use, s.call.Extra))
			end = len(blocks)
		case !blank(s.text):
			blocks = append(blocks, withExtra(object{"type": "text", "text": s.text}, s.extra))
			end = len(blocks)
		}
	}
	return blocks[:end]
}

func (messages) ReadRequest(body []byte) (req Request, err error) {
	var sent struct {
		Model    string
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
		Tools []struct {
			Type, Name, Description string
			Schema                  json.RawMessage `json:"input_schema"`
			Strict                  *bool
		}
		Stream bool
	}
	fields, err := decodeRequest(body, &sent, "Messages")
	if err != nil {
		return req, err
	}
	req = Request{Model: sent.Model, Stream: sent.Stream, User: string(fieldsOf(fields["metadata"])["user_id"])}
	req.Seed = chat.NoSeed
	req.Params = without(fields, "model", "messages", "system", "tools", "stream", "metadata")
	for i, t := range sent.Tools {
		if t.Name == "" || t.Type != "" && t.Type != "custom" {
			return req, fmt.Errorf("tools[%d] is not a tool of the client's own, and only those are served", i)
		}
		req.Tools = append(req.Tools, chat.Tool{
			Name: t.Name, Description: t.Description, Parameters: t.Schema, Strict: t.Strict,
		})
	}
	if Present(fields["system"]) {
		req.Messages, err = readMessagesTurn(chat.System, fields["system"])
		if err != nil {
			return req, errors.New("system is not text")
		}
	}
	for i, turn := range sent.Messages {
		read, err := readMessagesTurn(turn.Role, turn.Content)
		if err != nil {
			return req, fmt.Errorf("messages[%d].%w", i, err)
		}
		req.Messages = append(req.Messages, read...)
	}
	return req, nil
}

// readMessagesTurn gives a message for each result in a turn, and then one for the rest of it.
func readMessagesTurn(role string, content json.RawMessage) (read []chat.Message, err error) {
	if role != chat.User && role != chat.Assistant && role != chat.System {
		return nil, errors.New("role must be user, assistant or system")
	}
	if Present(content) && content[0] == '"' {
		return []chat.Message{{Role: role, Content: stringOf(content)}}, nil
	}
	var blocks []Fields
	if json.Unmarshal(content, &blocks) != nil {
		return nil, fmt.Errorf("content %w", errContent)
	}
	if role == chat.Assistant {
		return []chat.Message{readClientsTurn(blocks)}, nil
	}
	var rest []Fields
	for _, block := range blocks {
		if stringOf(block["type"]) != "tool_result" {
			rest = append(rest, block)
			continue
		}
		result, err := readContent(block["content"], readMessagesPart)
		if err != nil {
			return nil, fmt.Errorf("content has a result that %w", err)
		}
		result.Role, result.CallID = chat.Result, stringOf(block["tool_use_id"])
		result.Bad = string(block["is_error"]) == "true"
		read = append(read, result)
	}
	if rest == nil && read != nil {
		return read, nil
	}
	m, err := readContent(encode(rest), readMessagesPart)
	if err != nil {
		return nil, fmt.Errorf("content %w", err)
	}
	m.Role = role
	return append(read, m), nil
}

// readClientsTurn reads an assistant's turn, and takes out what the writer had to make up for it.
func readClientsTurn(blocks []Fields) chat.Message {
	var turn turnReader
	for _, block := range blocks {
		if stringOf(block["signature"]) == ownSignature {
			continue
		}
		if malformed := fieldsOf(block["input"])[malformedInput]; malformed != nil {
			block["input"] = malformed
		}
		readBlock(&turn, block, encode(block))
	}
	return turn.reply().Turn()
}

func readMessagesPart(raw json.RawMessage) (text string, image chat.Image, ok bool) {
	var part struct {
		Type, Text string
		Source     struct {
			URL, Data string
			MediaType string `json:"media_type"`
		}
	}
	if json.Unmarshal(raw, &part) != nil {
		return "", image, false
	}
	if part.Type != "image" {
		return part.Text, image, part.Type == "text"
	}
	image.URL = part.Source.URL
	if part.Source.Data != "" {
		image.URL = "data:" + part.Source.MediaType + ";base64," + part.Source.Data
	}
	return "", image, image.URL != ""
}

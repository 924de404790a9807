package dialect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// responses is OpenAI's Responses API, used without its stored state: every request holds the whole conversation.
type responses struct{}

var responsesFacts = Facts{
	API:         "responses",
	Route:       "/responses",
	KeyHeader:   "Authorization",
	LimitParams: []string{"max_output_tokens"},
	FinishField: "status",
	FinalEvent:  "response.completed",
	Server:      "the base address of a Responses API",
}

func (responses) Facts() Facts { return responsesFacts }

// A responsesTool is a function with its type beside its other fields.
type responsesTool struct {
	Type string `json:"type"`
	function
}

func (responses) WriteRequest(req Request) any {
	var tools []any
	for _, t := range req.Tools {
		t.Strict = cmp.Or(t.Strict, new(false)) // left out, it lets the server tighten the schema
		tools = append(tools, responsesTool{"function", functionOf(t)})
	}
	input := []any{}
	resultTypes := map[string]string{} // by the id of the call
	for _, m := range req.Messages {
		for _, c := range m.Calls {
			resultTypes[c.ID] = callType(c) + "_output"
		}
		content := contentOf(m, inputTextPart, inputImagePart)
		switch m.Role {
		case chat.Assistant:
			input = append(input, writeItems(m, req.Tools)...)
		case chat.Result:
			kind := cmp.Or(resultTypes[m.CallID], "function_call_output")
			input = append(input, object{"type": kind, "call_id": m.CallID, "output": content})
		default:
			input = append(input, object{"type": "message", "role": m.Role, "content": content})
		}
	}
	body := bodyOf(req, tools)
	body["input"] = input
	if !Present(req.Params["store"]) {
		body["store"] = false
	}
	if req.Mute {
		body["tool_choice"] = "none"
	}
	return body
}

func inputTextPart(text string) any { return object{"type": "input_text", "text": text} }

func inputImagePart(image chat.Image) any {
	return object{"type": "input_image", "image_url": image.URL, "detail": cmp.Or(image.Detail, "auto")}
}

func outputTextPart(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []any{}}
}

func writeItems(m chat.Message, offered []chat.Tool) (items []any) {
	end := 0 // reasoning is refused without the item that followed it
	for _, s := range stepsOf(m) {
		switch {
		case s.block != nil:
			items = append(items, s.block)
		case s.call != nil:
			call := *s.call
			name, arguments := resendable(call, offered)
			call.Name, call.Arguments = name, string(arguments)
			items = append(items, callItem(call))
			end = len(items)
		case s.text != "" || s.extra != "":
			items = append(items, assistantItem(s.text, s.extra))
			end = len(items)
		}
	}
	return items[:end]
}

func callType(c chat.Call) string {
	if c.Freeform {
		return "custom_tool_call"
	}
	return "function_call"
}

// argumentsField is the field of a call's item that holds what the model wrote.
func argumentsField(c chat.Call) string {
	if c.Freeform {
		return "input"
	}
	return "arguments"
}

func callItem(c chat.Call) object {
	item := object{"type": callType(c), "call_id": c.ID, "name": c.Name, argumentsField(c): c.Arguments}
	return withExtra(item, c.Extra)
}

// assistantItem has the shape of an output if it has an id, and that of an input otherwise.
func assistantItem(text, extra string) object {
	item := withExtra(object{"type": "message", "role": chat.Assistant, "content": text}, extra)
	if item["id"] != nil {
		item["content"] = []any{outputTextPart(text)}
	}
	return item
}

func (responses) ReadRequest(body []byte) (req Request, err error) {
	var sent struct {
		Model, Instructions string
		Tools               []responsesTool
		Stream, Background  bool
	}
	fields, err := decodeRequest(body, &sent, "Responses")
	if err != nil {
		return req, err
	}
	for _, name := range []string{"previous_response_id", "conversation", "prompt"} {
		if Present(fields[name]) {
			return req, fmt.Errorf("%s is not served, as nothing is stored; send the whole conversation", name)
		}
	}
	if sent.Background {
		return req, errors.New("background is not served, since nothing is stored; wait for the reply, or stream it")
	}
	req = Request{Model: sent.Model, Stream: sent.Stream, User: string(fields["user"])}
	req.Seed = chat.NoSeed
	req.Params = without(fields, "model", "input", "instructions", "tools", "stream", "stream_options",
		"user", "metadata", "store", "include", "background")
	for i, t := range sent.Tools {
		if t.Type != "function" || t.Name == "" {
			return req, fmt.Errorf("tools[%d] is not a function with a name, and only those are served", i)
		}
		req.Tools = append(req.Tools, chat.Tool(t.function))
	}
	if sent.Instructions != "" {
		req.Messages = []chat.Message{{Role: chat.System, Content: sent.Instructions}}
	}
	turns, err := readInput(fields["input"])
	req.Messages = append(req.Messages, turns...)
	return req, err
}

// readInput joins each run of the assistant's items into one turn.
func readInput(input json.RawMessage) (turns []chat.Message, err error) {
	if Present(input) && input[0] == '"' {
		return []chat.Message{{Role: chat.User, Content: stringOf(input)}}, nil
	}
	var items []Fields
	if json.Unmarshal(input, &items) != nil {
		return nil, errors.New("input must be a text, or a list of items")
	}
	assistant := &turnReader{}
	endTurn := func() {
		if assistant.places != nil {
			turns = append(turns, assistant.reply().Turn())
			assistant = &turnReader{}
		}
	}
	for i, item := range items {
		kind := stringOf(item["type"])
		if kind == "reasoning" || kind == "function_call" || stringOf(item["role"]) == chat.Assistant {
			readClientsItem(assistant, item)
			continue
		}
		endTurn()
		m, err := readInputItem(kind, item)
		if err != nil {
			return nil, fmt.Errorf("input[%d].%w", i, err)
		}
		turns = append(turns, m)
	}
	endTurn()
	return turns, nil
}

// readClientsItem reads an item of the assistant's, and takes out what the writer had to make up for it.
func readClientsItem(turn *turnReader, item Fields) {
	if strings.Contains(stringOf(item["id"]), ownMark) {
		if stringOf(item["type"]) == "reasoning" {
			return
		}
		item = without(item, "id", "status")
	}
	said, refused := readItem(turn, item, encode(item))
	if said == "" && refused != "" {
		turn.said.WriteString(refused)
	}
}

func readInputItem(kind string, item Fields) (m chat.Message, err error) {
	role, field := roleOf(stringOf(item["role"])), "content"
	switch {
	case kind == "function_call_output":
		role, field = chat.Result, "output"
	case kind != "message" && kind != "":
		return m, errors.New("type must be message, reasoning, function_call or function_call_output")
	case role != chat.System && role != chat.User:
		return m, errors.New("role must be system, developer, user or assistant; send items whole, and not by id")
	}
	m, err = readContent(item[field], readResponsesPart)
	if err != nil {
		return m, fmt.Errorf("%s %w", field, err)
	}
	m.Role, m.CallID = role, stringOf(item["call_id"])
	return m, nil
}

func readResponsesPart(raw json.RawMessage) (text string, image chat.Image, ok bool) {
	var part struct {
		Type, Text, Detail string
		URL                string `json:"image_url"`
	}
	if json.Unmarshal(raw, &part) != nil {
		return "", image, false
	}
	if part.Type == "input_image" {
		return "", chat.Image{URL: part.URL, Detail: part.Detail}, part.URL != ""
	}
	return part.Text, image, part.Type == "input_text"
}

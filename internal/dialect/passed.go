package dialect

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// A Passed is a request that an agent wrote, on its way to a server of the same dialect.
//
// [Dialect.ReadRequest] refuses what it cannot spell again. A Passed refuses nothing: it reads what it knows,
// and keeps the agent's own bytes of all that nobody changes.
type Passed struct {
	Dialect Dialect
	Model   string
	// Stream asks for the reply as it is written. StreamUsage is set if that will end with its usage.
	Stream, StreamUsage bool
	// ManyChoices is set when it asks for several replies at once.
	ManyChoices bool
	// Continues is set when the server keeps the conversation, so that the request holds only what is new.
	Continues bool
	// Background is set when the reply is to be fetched later.
	Background bool

	layout
	fields  Fields
	entries []json.RawMessage // of the conversation
	// read are the sources that have been read so far, from the last backwards. unread counts the other entries.
	read   []source
	unread int
}

// A layout is where a dialect's requests keep their conversation.
type layout struct {
	// list is the field that holds the conversation. system is the one for system text, if that has its own.
	list, system string
	// readLast reads the end of a conversation. It gives the sources in order, and how many entries they took.
	readLast func(entries []json.RawMessage) (read []source, taken int)
	// retell gives a source's entry with another text. It is never given an assistant's turn.
	retell func(s source, text string) json.RawMessage
	// join puts together entries that readLast took apart. It is nil if none are.
	join func(entries []json.RawMessage) []json.RawMessage
}

// A source is a message, with the entries that it was read from. It has no role if they hold no message.
type source struct {
	chat.Message
	entries []json.RawMessage
}

// ReadPassed takes a request apart no further than its fields. The body must not be changed afterwards.
func ReadPassed(d Dialect, body []byte) (*Passed, error) {
	p := &Passed{Dialect: d, layout: d.layout()}
	if !split(body, &p.fields) || p.fields == nil {
		return nil, errors.New("the body is not a JSON object")
	}
	p.Model = stringOf(p.fields["model"])
	p.Stream = isTrue(p.fields["stream"])
	p.StreamUsage = d != Completions || isTrue(fieldsOf(p.fields["stream_options"])["include_usage"])
	p.ManyChoices = Present(p.fields["n"]) && string(p.fields["n"]) != "1"
	p.Continues = Present(p.fields["previous_response_id"]) || Present(p.fields["conversation"])
	p.Background = isTrue(p.fields["background"])

	list := p.fields[p.list]
	if d == Responses && Present(list) && list[0] == '"' {
		p.entries = []json.RawMessage{encode(object{"role": chat.User, "content": list})}
	} else if Present(list) && !split(list, &p.entries) {
		return nil, errors.New(p.list + " is not a list")
	}
	p.unread = len(p.entries)
	return p, nil
}

// split takes an object or a list apart, and leaves each part where it lies. It is false for any other JSON.
func split(data []byte, into any) (ok bool) {
	if mayBeDeep(data) {
		return json.Unmarshal(data, into) == nil
	}
	rest, err := fastjson.Parse(data, into, fastjson.DontCopyRawMessage)
	return err == nil && len(rest) == 0
}

func isTrue(raw json.RawMessage) bool { return string(raw) == "true" }

// Digest is alike for requests that put the same conversation to the same model.
func (p *Passed) Digest() seal.Digest {
	conversation := sha256.Sum256(p.fields[p.list])
	return seal.Sum(p.Model, string(p.fields[p.system]), string(conversation[:]))
}

// OffersTools reports whether the request gives its model tools to call.
// Codex lists them in an item of the conversation.
func (p *Passed) OffersTools() bool {
	listsTools := func(entry json.RawMessage) bool { return bytes.Contains(entry, []byte(`"additional_tools"`)) }
	return len(p.fields["tools"]) > len("null") || slices.ContainsFunc(p.entries, listsTools)
}

// Backwards gives the conversation from its last message, without any system text that has a field of its own.
// It reads no further than it is asked to, since each request repeats all that came before.
func (p *Passed) Backwards() iter.Seq[chat.Message] {
	return func(yield func(chat.Message) bool) {
		for i := 0; i < len(p.read) || p.readMore(); i++ {
			if m := p.read[i].Message; m.Role != "" && !yield(m) {
				return
			}
		}
	}
}

// readMore adds at least one source, and is false if none is left.
func (p *Passed) readMore() bool {
	if p.unread == 0 {
		return false
	}
	read, taken := p.readLast(p.entries[:p.unread])
	slices.Reverse(read)
	p.read = append(p.read, read...)
	p.unread -= taken
	return true
}

// sources are all of them, in order. The first is the system text that has a field of its own, and may have no role.
func (p *Passed) sources() []source {
	for p.unread > 0 {
		p.readMore()
	}
	var apart source
	if raw := p.fields[p.system]; p.system != "" && Present(raw) {
		apart.Message = readAnyContent(raw)
		apart.Role = chat.System
	}
	all := append(slices.Clone(p.read), apart)
	slices.Reverse(all)
	return all
}

// Conversation reads the whole request, for a harness. Give [Passed.Retell] what the harness makes of it.
func (p *Passed) Conversation() (req chat.Request) {
	tools := p.fields["tools"]
	req.Tools = readAnyTools(tools)
	for i, s := range p.sources() {
		if s.Role == "" {
			for _, entry := range s.entries {
				req.Tools = append(req.Tools, readAnyTools(fieldsOf(entry)["tools"])...)
			}
			continue
		}
		if s.Role == chat.System && req.Start == len(req.Messages) {
			req.Start++
		}
		s.Origin = i + 1
		req.Messages = append(req.Messages, s.Message)
	}
	return req
}

// readAnyTools lists a request's tools in any dialect, and those inside a namespace.
// One that takes no JSON has no parameters.
func readAnyTools(list json.RawMessage) (tools []chat.Tool) {
	var sent []Fields
	_ = json.Unmarshal(list, &sent) // the server judges its shape
	for _, fields := range sent {
		if Present(fields["tools"]) {
			tools = append(tools, readAnyTools(fields["tools"])...)
			continue
		}
		for _, holder := range []string{"function", "custom"} {
			if Present(fields[holder]) {
				fields = fieldsOf(fields[holder])
			}
		}
		tool := chat.Tool{Name: stringOf(fields["name"]), Parameters: fields["parameters"]}
		if Present(fields["input_schema"]) {
			tool.Parameters = fields["input_schema"]
		}
		tools = append(tools, tool)
	}
	return tools
}

// readAnyContent reads the texts of a content in any dialect, and passes over its other parts.
func readAnyContent(raw json.RawMessage) chat.Message {
	m, err := readContent(raw, func(part json.RawMessage) (string, chat.Image, bool) {
		return stringOf(fieldsOf(part)["text"]), chat.Image{}, true
	})
	if err != nil {
		return chat.Message{Content: string(raw)}
	}
	return m
}

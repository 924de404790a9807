package dialect

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// A Body is a passed request's fields, as they will be sent.
type Body struct {
	Fields  Fields
	dialect Dialect
}

// Body gives a copy of the request's fields, to be changed and sent.
func (p *Passed) Body() Body { return Body{maps.Clone(p.fields), p.Dialect} }

// SetModel asks for another model.
func (b Body) SetModel(name string) { b.Fields["model"] = encode(name) }

// SetSeed does nothing in a dialect that has no seed.
func (b Body) SetSeed(seed int) {
	if b.dialect == Completions {
		b.Fields["seed"] = encode(seed)
	}
}

// AskForUsage has a stream of chat completions end with its usage, as the other dialects' always do.
func (b Body) AskForUsage() {
	if b.dialect == Completions {
		b.Fields["stream_options"] = Overlay(b.Fields["stream_options"], encode(object{"include_usage": true}))
	}
}

// Bytes does not look into the fields, which were JSON when they came.
func (b Body) Bytes() []byte { return objectOf(b.Fields) }

func objectOf(fields Fields) json.RawMessage {
	size := 2
	for name, value := range fields {
		size += len(name) + len(value) + 4
	}
	data := append(make([]byte, 0, size), '{')
	for i, name := range slices.Sorted(maps.Keys(fields)) {
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(data, encode(name)...), ':')
		data = append(data, fields[name]...)
	}
	return append(data, '}')
}

func listOf(entries []json.RawMessage) json.RawMessage {
	data := []byte{'['}
	for i, entry := range entries {
		if i > 0 {
			data = append(data, ',')
		}
		data = append(data, entry...)
	}
	return append(data, ']')
}

// PutFirst puts a system text before the agent's own. It must come before the conversation is read.
func (p *Passed) PutFirst(text string) {
	before := func(content json.RawMessage) json.RawMessage {
		own := readAnyContent(content).Content
		if own == "" {
			return encode(text)
		}
		return withNewText(content, own, text+"\n\n"+own)
	}
	if p.system != "" && Present(p.fields[p.system]) {
		p.fields[p.system] = before(p.fields[p.system])
		return
	}
	// The two are joined, since some chat templates take only one system message.
	at, first := p.firstMessage()
	switch {
	case p.Dialect != Messages && roleOf(stringOf(first["role"])) == chat.System:
		first["content"] = before(first["content"])
		p.entries[at] = objectOf(first)
	case p.system != "":
		p.fields[p.system] = encode(text)
		return
	default:
		p.entries = slices.Insert(p.entries, 0, encode(object{"role": chat.System, "content": text}))
	}
	p.fields[p.list] = listOf(p.entries)
	p.unread = len(p.entries)
}

// firstMessage passes over entries that have no content, such as a list of tools.
func (p *Passed) firstMessage() (at int, fields Fields) {
	for at, entry := range p.entries {
		if fields := fastFields(entry); Present(fields["content"]) {
			return at, fields
		}
	}
	return 0, nil
}

// Retell gives the body for what a harness made of [Passed.Conversation]. ownTools counts the agent's tools.
func (p *Passed) Retell(req chat.Request, ownTools int) Body {
	body, sources := p.Body(), p.sources()
	turns := req.Messages
	isApart := func(m chat.Message) bool { return m.Role == chat.System && m.Origin <= 1 }
	if i := slices.IndexFunc(turns, isApart); i >= 0 && p.system != "" {
		body.Fields[p.system] = withNewText(p.fields[p.system], sources[0].Content, turns[i].Content)
		turns = slices.Delete(slices.Clone(turns), i, i+1)
	}
	body.Fields[p.list] = listOf(p.retellTurns(turns, sources, req.Tools))

	own := p.spell(chat.Request{Tools: req.Tools[min(ownTools, len(req.Tools)):], Mute: req.Mute})
	if Present(own["tools"]) {
		body.Fields["tools"] = listOf(append(entriesOf(p.fields["tools"]), entriesOf(own["tools"])...))
	}
	if req.Mute {
		body.Fields["tool_choice"] = own["tool_choice"]
	}
	return body
}

// retellTurns writes anew only what the harness added or changed.
func (p *Passed) retellTurns(turns []chat.Message, sources []source, tools []chat.Tool) (entries []json.RawMessage) {
	var fresh []chat.Message
	passed := 0 // the sources that have had their turn
	// catchUp writes the fresh turns, and then the entries that hold no message, up to a source.
	catchUp := func(upTo int) {
		if fresh != nil {
			entries = append(entries, entriesOf(p.spell(chat.Request{Messages: fresh, Tools: tools})[p.list])...)
			fresh = nil
		}
		for ; passed < upTo; passed++ {
			if sources[passed].Role == "" {
				entries = append(entries, sources[passed].entries...)
			}
		}
	}
	for _, m := range turns {
		if m.Origin == 0 {
			fresh = append(fresh, m)
			continue
		}
		catchUp(m.Origin)
		switch s := sources[m.Origin-1]; {
		case m.Content == s.Content:
			entries = append(entries, s.entries...)
		case m.Role == chat.Assistant:
			fresh = append(fresh, m)
		default:
			entries = append(entries, p.retell(s, m.Content))
		}
	}
	catchUp(len(sources))
	if p.join != nil {
		return p.join(entries)
	}
	return entries
}

// spell gives the fields of a request as masterwork itself would write it.
func (p *Passed) spell(req chat.Request) Fields {
	req.Seed = chat.NoSeed
	return fieldsOf(encode(p.Dialect.WriteRequest(Request{Request: req})))
}

func entriesOf(list json.RawMessage) (entries []json.RawMessage) {
	_ = json.Unmarshal(list, &entries) // anything else has none
	return entries
}

func retellField(entry json.RawMessage, name, old, text string) json.RawMessage {
	fields := fieldsOf(entry)
	fields[name] = withNewText(fields[name], old, text)
	return objectOf(fields)
}

func retellContent(s source, text string) json.RawMessage {
	return retellField(s.entries[0], "content", s.Content, text)
}

func retellItem(s source, text string) json.RawMessage {
	if s.Role == chat.Result {
		return retellField(s.entries[0], "output", s.Content, text)
	}
	return retellContent(s, text)
}

func retellBlocks(s source, text string) json.RawMessage {
	if s.Role != chat.Result {
		return retellContent(s, text)
	}
	result := entriesOf(fieldsOf(s.entries[0])["content"])[0]
	return userEntry(fieldsOf(retellField(result, "content", s.Content, text)))[0]
}

// joinResults puts a turn's results, and what the user says after them, in one message, as they must be.
func joinResults(entries []json.RawMessage) (joined []json.RawMessage) {
	var results []Fields // those of the last of joined, if that has nothing else
	for _, entry := range entries {
		turn := fastFields(entry)
		var blocks []Fields
		if stringOf(turn["role"]) != chat.User || decodeFast(turn["content"], &blocks) != nil || len(blocks) == 0 {
			joined, results = append(joined, entry), nil
			continue
		}
		if results == nil {
			joined = append(joined, entry)
		} else {
			blocks = append(results, blocks...)
			joined[len(joined)-1] = userEntry(blocks...)[0]
		}
		results = nil
		if stringOf(blocks[len(blocks)-1]["type"]) == "tool_result" {
			results = blocks
		}
	}
	return joined
}

// billingNote opens Claude Code's first system block. That is a note to the server, and must stay first.
const billingNote = "x-anthropic-billing-header:"

// withNewText changes the text of a content. It keeps the other parts, and the fields such as cache_control.
// A content that has no text to change stays as it is.
func withNewText(content json.RawMessage, old, text string) json.RawMessage {
	if !Present(content) || content[0] == '"' {
		return encode(text)
	}
	parts := entriesOf(content)
	var texts []int
	for i, part := range parts {
		words := fieldsOf(part)["text"]
		if Present(words) && !strings.HasPrefix(stringOf(words), billingNote) {
			texts = append(texts, i)
		}
	}
	if old == text || texts == nil {
		return content
	}
	change := func(at int, how func(string) string) {
		part := fieldsOf(parts[at])
		part["text"] = encode(how(stringOf(part["text"])))
		parts[at] = objectOf(part)
	}
	last := texts[len(texts)-1]
	if added, ok := strings.CutPrefix(text, old); ok {
		change(last, func(words string) string { return words + added })
	} else if added, ok := strings.CutSuffix(text, old); ok {
		change(texts[0], func(words string) string { return added + words })
	} else {
		change(last, func(string) string { return text })
		for _, at := range slices.Backward(texts[:len(texts)-1]) {
			parts = slices.Delete(parts, at, at+1)
		}
	}
	return listOf(parts)
}

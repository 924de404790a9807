package dialect

import (
	"encoding/json"
	"maps"

	"github.com/masterwork/masterwork/internal/chat"
)

type messagesAssembler struct {
	teller
	joiner
	blocks []*streamedBlock
	// open are the blocks that have not stopped, by index.
	open   map[int]*streamedBlock
	reason json.RawMessage
	usage  Fields
	// counted is set once the output has been counted. The count at the start is only a placeholder.
	counted bool
}

// A streamedBlock is a block as it started, and what has been added to it since.
type streamedBlock struct {
	start Fields
	added object
}

func (messages) newAssembler(hear Listener) assembler {
	return &messagesAssembler{teller: teller{hear: hear}, open: map[int]*streamedBlock{}, usage: Fields{}}
}

func (a *messagesAssembler) size() int { return a.bytes }

func (a *messagesAssembler) add(data []byte) ([]byte, error) {
	var event struct {
		Type    string
		Index   int
		Error   json.RawMessage
		Block   Fields `json:"content_block"`
		Delta   Fields
		Usage   Fields
		Message struct {
			Model string
			Usage Fields
		}
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return nil, err
	}
	if Present(event.Error) {
		return failure(event.Error), nil
	}
	switch event.Type {
	case "message_start":
		if len(a.blocks) > 0 {
			return nil, ErrGarbled // a second reply would be joined to half of the first
		}
		a.served = event.Message.Model
		maps.Copy(a.usage, without(event.Message.Usage))
	case "content_block_start":
		a.bytes += len(data)
		a.start(event.Index, event.Block)
	case "content_block_delta":
		if a.open[event.Index] == nil {
			return nil, ErrGarbled
		}
		a.addDelta(a.open[event.Index], event.Delta)
	case "content_block_stop":
		a.stop(event.Index)
	case "message_delta":
		if Present(event.Delta["stop_reason"]) {
			a.reason = event.Delta["stop_reason"]
		}
		a.bytes += len(data)
		a.counted = a.counted || Present(event.Usage["output_tokens"])
		maps.Copy(a.usage, without(event.Usage)) // its counts are running totals
	case messagesFacts.FinalEvent:
		return a.body(), nil
	}
	return nil, nil
}

func (a *messagesAssembler) start(index int, fields Fields) {
	block := &streamedBlock{start: fields, added: object{}}
	a.blocks = append(a.blocks, block)
	a.open[index] = block
	if stringOf(fields["type"]) == "tool_use" {
		a.call()
	}
	// A block may start with some of its words.
	a.addDelta(block, Fields{"text": fields["text"], "thinking": fields["thinking"]})
}

func (a *messagesAssembler) addDelta(block *streamedBlock, delta Fields) {
	if text := stringOf(delta["text"]); text != "" {
		a.joinObject(block.added, object{"text": text})
		a.tell(chat.Delta{Text: text})
	}
	if thought := stringOf(delta["thinking"]); thought != "" {
		a.joinObject(block.added, object{"thinking": thought})
		a.tell(chat.Delta{Reasoning: thought})
	}
	if arguments := stringOf(delta["partial_json"]); arguments != "" {
		a.joinObject(block.added, object{"arguments": arguments})
	}
	if signature := stringOf(delta["signature"]); signature != "" {
		a.joinObject(block.added, object{"signature": signature})
	}
	if Present(delta["citation"]) {
		citations, _ := block.added["citations"].([]any)
		block.added["citations"] = append(citations, delta["citation"])
		a.bytes += len(delta["citation"])
	}
}

func (a *messagesAssembler) stop(index int) {
	block := a.open[index]
	if block == nil {
		return
	}
	delete(a.open, index)
	if kind := stringOf(block.start["type"]); kind != "text" && kind != "tool_use" {
		a.tell(chat.Delta{Block: block.whole()})
	}
}

func (b *streamedBlock) whole() json.RawMessage {
	added := maps.Clone(b.added)
	if arguments := textOf(added["arguments"]); arguments != "" {
		delete(added, "arguments")
		// Arguments that are not an object stay text, so that the call is seen to be malformed.
		added["input"] = arguments
		if isObject(arguments) {
			added["input"] = json.RawMessage(arguments)
		}
	}
	return Overlay(encode(b.start), encode(added))
}

func isObject(text string) bool {
	var fields Fields
	return json.Unmarshal([]byte(text), &fields) == nil && fields != nil
}

func (a *messagesAssembler) body() []byte {
	content := []json.RawMessage{}
	for _, block := range a.blocks {
		content = append(content, block.whole())
	}
	body := object{"model": a.served, "content": content, "stop_reason": a.reason}
	if a.counted {
		body["usage"] = a.usage
	}
	return encode(body)
}

package logs

import (
	"cmp"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// A block is a part of a message's content. Claude, Claude Code and Codex agree on enough to share it.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   json.RawMessage `json:"content"`
	IsError   bool            `json:"is_error"`
	Start     string          `json:"start_timestamp"`

	injected bool // the log says that the harness wrote it
}

// blocks reads content that is a string or a list.
func (r *reader) blocks(content []byte, line int) (list []block) {
	if !isList(content) {
		return []block{{Type: "text", Text: plain(content)}}
	}
	if !r.record(content, line, &list) {
		return nil
	}
	return list
}

// words is the text of a block, or a mark for a medium. It is false for any other block.
func (b *block) words() (string, bool) {
	switch b.Type {
	case "text", "input_text", "output_text", "summary_text", "reasoning_text", "voice_note", "Text":
		return b.Text, true
	case "image", "input_image":
		return "[image]", true
	case "document":
		return "[document]", true
	}
	return "", false
}

// flat is the text of a tool's result, which may hold anything.
func flat(content []byte) string {
	var list []block
	if !isList(content) || decode(content, &list) != nil {
		return plain(content)
	}
	parts := make([]string, len(list))
	for i, b := range list {
		text, _ := b.words()
		parts[i] = cmp.Or(text, b.Text, "["+b.Type+"]")
	}
	return strings.Join(parts, "\n")
}

func call(id, tool, arguments string) Event {
	return Event{
		Role: chat.Assistant, Type: cell.ToolCall, Author: Assistant,
		CallID: id, Tool: tool, Content: arguments,
	}
}

func result(id, tool, content string, failed bool) Event {
	return Event{
		Role: roleTool, Type: cell.ToolResult, Author: Tool,
		CallID: id, Tool: tool, Content: content, Failed: failed,
	}
}

func reasoning(text string) Event {
	return Event{Role: chat.Assistant, Type: cell.Reasoning, Author: Assistant, Content: text}
}

// content turns the blocks of one of Claude's messages into events.
func (r *reader) content(blocks []block, role, author string, wrappers []wrapper, line int) (events []Event) {
	for _, b := range blocks {
		before := len(events)
		switch text, isText := b.words(); {
		case isText && b.injected:
			events = prompt(events, wrappers, Injected, text)
		case isText && role == chat.User && wrappers != nil:
			events = prompt(events, wrappers, author, text)
		case isText:
			events = say(events, role, author, text)
		case b.Type == "thinking", b.Type == "redacted_thinking":
			events = append(events, reasoning(b.Thinking))
		case b.Type == "tool_use", b.Type == "server_tool_use":
			events = append(events, call(b.ID, b.Name, string(b.Input)))
		case strings.HasSuffix(b.Type, "tool_result"):
			events = append(events, result(b.ToolUseID, b.Name, flat(b.Content), b.IsError))
		case b.Type == "token_budget":
			r.skip(Bookkeeping, "block token_budget", line)
		default:
			r.skip(Unknown, "block "+b.Type, line)
		}
		for i := before; b.Start != "" && i < len(events); i++ {
			events[i].Time = when(b.Start)
		}
	}
	return events
}

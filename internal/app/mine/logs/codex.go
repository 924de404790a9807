package logs

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
)

type codexLine struct {
	Timestamp  string          `json:"timestamp"`
	Type       string          `json:"type"`
	RecordType string          `json:"record_type"`
	Payload    json.RawMessage `json:"payload"`
}

// A codexItem is any payload. A field whose shape depends on the type is left raw.
type codexItem struct {
	Type      string          `json:"type"`
	Role      string          `json:"role"`
	Name      string          `json:"name"`
	CallID    string          `json:"call_id"`
	TurnID    string          `json:"turn_id"`
	Model     string          `json:"model"`
	Content   json.RawMessage `json:"content"`
	Summary   json.RawMessage `json:"summary"`
	Arguments json.RawMessage `json:"arguments"`
	Input     json.RawMessage `json:"input"`
	Action    json.RawMessage `json:"action"`
	Output    json.RawMessage `json:"output"`
	Message   json.RawMessage `json:"message"`
	Item      json.RawMessage `json:"item"`
	Info      json.RawMessage `json:"info"`
}

var (
	codexEchoes = strings.Fields(`user_message agent_message item_completed agent_reasoning
		agent_reasoning_raw_content`)
	codexBookkeeping = strings.Fields(`task_started turn_started task_complete turn_complete turn_aborted
		context_compacted thread_rolled_back thread_name_updated entered_review_mode exited_review_mode
		undo_completed exec_command_end patch_apply_end mcp_tool_call_end web_search_end ghost_snapshot
		compaction compaction_summary`)
)

func (r *reader) codex() {
	f := r.file
	r.sink.Begin(Conversation{Codex, f.id, f.name, f.family()})
	s := rollout{reader: r, replaying: f.parent != "", echoes: true}
	// The second reading reports what is wrong with the file.
	_ = r.lines(func(_ int, line []byte) bool {
		s.echoes = !bytes.Contains(line, []byte(`"response_item"`))
		return s.echoes
	})
	err := r.lines(func(n int, line []byte) bool {
		var rec codexLine
		if !r.record(line, n, &rec) {
			return true
		}
		if rec.Payload == nil { // the early format: each line is an item, after one of metadata
			rec.Payload = line
			if rec.RecordType != "" || n == 1 && rec.Type == "" {
				rec.Type = "session_meta"
			} else {
				rec.Type = "response_item"
			}
		}
		s.line(&rec, n)
		return true
	})
	s.settle()
	r.emit(s.held...)
	if err != nil {
		r.skip(Corrupt, cutShort, 0)
	}
}

func (s *rollout) line(rec *codexLine, n int) {
	var item codexItem
	switch rec.Type {
	case "session_meta":
		s.skip(Bookkeeping, rec.Type, n)
		return
	case "turn_context", "response_item", "event_msg", "compacted":
		if !s.record(rec.Payload, n, &item) {
			return
		}
	default:
		s.skip(Unknown, "record "+cmp.Or(rec.Type, "with no type"), n)
		return
	}
	if rec.Type == "turn_context" || item.Type == "task_started" || item.Type == "turn_started" {
		s.model = cmp.Or(item.Model, s.model)
		s.turn(item.TurnID)
	}
	s.aborted = s.aborted || item.Type == "turn_aborted"
	var events []Event
	switch {
	case rec.Type == "turn_context", slices.Contains(codexBookkeeping, item.Type):
		s.skip(Bookkeeping, cmp.Or(item.Type, rec.Type), n)
	case rec.Type == "compacted":
		events = say(nil, chat.User, Injected, cmp.Or(plain(item.Message), "[compacted]"))
	case rec.Type == "response_item":
		events = s.item(&item, n)
	case item.Type == "token_count":
		s.count(item.Info, n, when(rec.Timestamp))
	case slices.Contains(codexEchoes, item.Type):
		events = s.echo(&item, n)
	default:
		s.skip(Unknown, "event_msg "+item.Type, n)
	}
	for _, e := range place(events, n, when(rec.Timestamp), s.model) {
		s.take(e)
	}
}

func (s *rollout) item(item *codexItem, n int) []Event {
	switch item.Type {
	case "message":
		return s.message(item.Role, item.Content, n)
	case "reasoning":
		return []Event{reasoning(cmp.Or(flat(item.Summary), flat(item.Content)))}
	case "function_call":
		return []Event{call(item.CallID, item.Name, plain(item.Arguments))}
	case "custom_tool_call":
		return []Event{call(item.CallID, item.Name, plain(item.Input))}
	case "local_shell_call", "web_search_call":
		return []Event{call(item.CallID, strings.TrimSuffix(item.Type, "_call"), string(item.Action))}
	case "function_call_output", "custom_tool_call_output":
		output := flat(item.Output)
		return []Event{result(item.CallID, "", output, exitedBadly(output))}
	}
	s.skip(Unknown, "response_item "+cmp.Or(item.Type, "with no type"), n)
	return nil
}

func (s *rollout) message(role string, content []byte, n int) []Event {
	author := Injected
	switch {
	case role == chat.Assistant:
		author = Assistant
	case role != chat.User:
		role = roleSystem
	case !s.file.subagent && !s.file.scripted:
		author = Person
	}
	return s.content(s.blocks(content, n), role, author, codexWrappers, n)
}

// echo reads the second copy of a message, in a rollout that lacks the first.
func (s *rollout) echo(item *codexItem, n int) []Event {
	content := item.Message
	if inner := new(codexItem); s.echoes && item.Item != nil && s.record(item.Item, n, inner) {
		item, content = inner, inner.Content
	}
	switch {
	case !s.echoes:
		s.skip(Duplicate, "event_msg "+item.Type, n)
	case item.Type == "user_message", item.Type == "UserMessage":
		return s.message(chat.User, content, n)
	case item.Type == "agent_message", item.Type == "AgentMessage":
		return s.message(chat.Assistant, content, n)
	default:
		s.skip(Unknown, "event_msg "+item.Type, n)
	}
	return nil
}

var (
	exitLine  = regexp.MustCompile(`^(?:(?:Chunk ID|Wall time): .*\n)*(?:Exit code:|Process exited with code) -?[1-9]`)
	exitField = regexp.MustCompile(`"metadata": ?\{\s*"exit_code": ?-?[1-9]`)
)

// exitedBadly goes by the output's text, since Codex does not save whether a call succeeded.
func exitedBadly(output string) bool {
	if strings.HasPrefix(output, "{") {
		return exitField.MatchString(output[max(0, len(output)-200):])
	}
	return exitLine.MatchString(output[:min(len(output), 200)])
}

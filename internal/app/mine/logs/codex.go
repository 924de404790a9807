package logs

import (
	"bytes"
	"cmp"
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
	Metadata   struct {
		Summarizes bool `json:"compaction_output"`
	} `json:"metadata"`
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
	ID        json.RawMessage `json:"id"`
	Status    json.RawMessage `json:"status"`
	Source    json.RawMessage `json:"source"`
	Tools     json.RawMessage `json:"tools"`
	Prompt    json.RawMessage `json:"revised_prompt"`
	Notes     json.RawMessage `json:"internal_chat_message_metadata_passthrough"`
}

// markInjected marks the parts of a user's message that Codex says are not the user's.
func (item *codexItem) markInjected(blocks []block) {
	var notes struct {
		Parts []struct {
			Provenance struct {
				Type string `json:"type"`
			} `json:"provenance"`
		} `json:"content_item_metadata"`
	}
	if decode(item.Notes, &notes) != nil || len(notes.Parts) != len(blocks) {
		return // older rollouts do not say
	}
	for i, part := range notes.Parts {
		blocks[i].injected = slices.Contains(codexInjectors, part.Provenance.Type)
	}
}

var (
	codexEchoes = strings.Fields(`user_message agent_message item_completed agent_reasoning
		agent_reasoning_raw_content`)
	codexBookkeeping = strings.Fields(`task_started turn_started task_complete turn_complete turn_aborted
		context_compacted thread_rolled_back thread_name_updated entered_review_mode exited_review_mode
		undo_completed exec_command_end patch_apply_end mcp_tool_call_end web_search_end ghost_snapshot
		compaction compaction_summary compaction_trigger context_compaction thread_settings_applied
		thread_goal_updated image_generation_end sub_agent_activity additional_tools configuration_update`)
	// A token_usage_record says again what a token_count says.
	codexSideRecords = strings.Fields(`session_meta token_usage_record world_state retained_context
		dynamic_tools_updated security_risk_score inter_agent_communication_metadata`)
	codexInjectors = strings.Fields("harness skills agents_md developer_instructions tool")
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
	if slices.Contains(codexSideRecords, rec.Type) {
		s.skip(Bookkeeping, rec.Type, n)
		return
	}
	switch rec.Type {
	case "turn_context", "response_item", "event_msg", "compacted", "inter_agent_communication":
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
	if rec.Type == "event_msg" {
		s.open.ended(&item)
	}
	var events []Event
	switch {
	case rec.Type == "turn_context", slices.Contains(codexBookkeeping, item.Type):
		s.skip(Bookkeeping, cmp.Or(item.Type, rec.Type), n)
	case rec.Type == "compacted":
		events = say(nil, chat.User, Injected, cmp.Or(plain(item.Message), "[compacted]"))
	case rec.Type == "inter_agent_communication":
		events = say(nil, chat.User, Injected, flat(item.Content))
	case rec.Metadata.Summarizes && item.Type == "message":
		s.skip(Duplicate, "summary that a compaction gives again", n)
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
		s.open.see(&e)
		s.take(e)
	}
}

func (s *rollout) item(item *codexItem, n int) []Event {
	switch item.Type {
	case "message":
		blocks := s.blocks(item.Content, n)
		if item.Role == chat.User {
			item.markInjected(blocks)
		}
		return s.message(item.Role, blocks, n)
	case "agent_message": // from another agent
		return say(nil, chat.User, Injected, flat(item.Content))
	case "reasoning":
		return []Event{reasoning(cmp.Or(flat(item.Summary), flat(item.Content)))}
	case "function_call":
		return []Event{call(item.CallID, item.Name, plain(item.Arguments))}
	case "custom_tool_call":
		return []Event{call(item.CallID, item.Name, plain(item.Input))}
	case "local_shell_call", "web_search_call":
		return []Event{call(item.CallID, strings.TrimSuffix(item.Type, "_call"), string(item.Action))}
	case "image_generation_call":
		return []Event{call(item.CallID, "image_generation", plain(item.Prompt))}
	case "tool_search_call":
		return []Event{call(item.CallID, "tool_search", plain(item.Arguments))}
	case "tool_search_output":
		return []Event{result(item.CallID, "", string(item.Tools), false)}
	case "function_call_output", "custom_tool_call_output":
		output := flat(item.Output)
		return []Event{result(item.CallID, "", output, exitedBadly(output))}
	}
	s.skip(Unknown, "response_item "+cmp.Or(item.Type, "with no type"), n)
	return nil
}

func (s *rollout) message(role string, blocks []block, n int) []Event {
	author := Injected
	switch {
	case role == chat.Assistant:
		author = Assistant
	case role != chat.User:
		role = roleSystem
	case !s.file.subagent && !s.file.scripted:
		author = Person
	}
	return s.content(blocks, role, author, codexWrappers, n)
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
		return s.message(chat.User, s.blocks(content, n), n)
	case item.Type == "agent_message", item.Type == "AgentMessage":
		return s.message(chat.Assistant, s.blocks(content, n), n)
	default:
		s.skip(Unknown, "event_msg "+item.Type, n)
	}
	return nil
}

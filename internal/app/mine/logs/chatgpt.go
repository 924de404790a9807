package logs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
)

type gptNode struct {
	Parent  string      `json:"parent"`
	Message *gptMessage `json:"message"`

	id           string
	offset, line int
}

type gptMessage struct {
	Author struct {
		Role string `json:"role"`
		Name string `json:"name"`
	} `json:"author"`
	Created   float64 `json:"create_time"`
	Recipient string  `json:"recipient"`
	Status    string  `json:"status"`
	Content   struct {
		Type     string            `json:"content_type"`
		Parts    []json.RawMessage `json:"parts"`
		Text     string            `json:"text"`
		Result   string            `json:"result"`
		Recap    json.RawMessage   `json:"content"`
		Thoughts []struct {
			Content string `json:"content"`
		} `json:"thoughts"`
		Profile      string `json:"user_profile"`
		Instructions string `json:"user_instructions"`
		Memory       string `json:"model_set_context"`
	} `json:"content"`
	Metadata struct {
		Hidden     bool   `json:"is_visually_hidden_from_conversation"`
		UserSystem bool   `json:"is_user_system_message"`
		Model      string `json:"model_slug"`
		Run        struct {
			Status string `json:"status"`
		} `json:"aggregate_result"`
	} `json:"metadata"`
}

// chatGPT reads a conversation of ChatGPT's export.
func (r *reader) chatGPT(c *exported, id string) {
	var all []*gptNode
	for key, raw := range c.Mapping {
		all = append(all, &gptNode{id: key, offset: c.offset(raw), line: c.lineOf(raw)})
	}
	slices.SortFunc(all, func(a, b *gptNode) int { return a.offset - b.offset })
	nodes, parents := map[string]*gptNode{}, map[string]bool{}
	for _, n := range all {
		if raw := c.Mapping[n.id]; !r.record(raw, n.line, n) {
			// The way through it is still wanted.
			var link struct {
				Parent string `json:"parent"`
			}
			_ = decode(raw, &link)
			n.Parent, n.Message = link.Parent, nil
		}
		nodes[n.id], parents[n.Parent] = n, true
	}
	leaf, latest := c.Current, -1.0
	for _, n := range all {
		if nodes[c.Current] == nil && !parents[n.id] && n.Message != nil && n.Message.Created >= latest {
			leaf, latest = n.id, n.Message.Created
		}
	}
	for _, n := range branch(nodes, leaf, func(n *gptNode) string { return n.Parent }) {
		switch m := n.Message; {
		case m == nil:
		case r.again(scoped(id, n.id)):
			r.skip(Duplicate, anotherExport, n.line)
			r.emit(place(copies(r.gptEvents(m, n.line)), n.line, time.Time{}, m.Metadata.Model)...)
		default:
			var at time.Time
			if m.Created > 0 && m.Created < 1e11 {
				at = time.UnixMicro(int64(m.Created*1e6 + 0.5)).UTC()
			}
			r.emit(place(r.gptEvents(m, n.line), n.line, at, m.Metadata.Model)...)
		}
	}
	for _, n := range all {
		if nodes[n.id] != nil && n.Message != nil {
			r.skip(Abandoned, otherBranch, n.line)
		}
	}
}

func (r *reader) gptEvents(m *gptMessage, line int) []Event {
	text, known := m.text()
	role, kind := m.Author.Role, m.Content.Type
	injected := role == roleSystem || m.Metadata.Hidden || m.Metadata.UserSystem ||
		kind == "system_error" || strings.HasSuffix(kind, "_editable_context")
	switch {
	case !known:
		r.skip(Unknown, "content "+kind, line)
	case role == roleTool:
		status := m.Status + m.Metadata.Run.Status
		failed := kind == "system_error" || strings.Contains(status, "error") || strings.Contains(status, "fail")
		return []Event{result("", m.Author.Name, text, failed)}
	case role == chat.Assistant && cmp.Or(m.Recipient, "all") != "all":
		return []Event{call("", m.Recipient, text)}
	case role != chat.Assistant && role != chat.User && role != roleSystem:
		r.skip(Unknown, "role "+role, line)
	case text == "":
		r.skip(Bookkeeping, "empty message", line)
	case kind == "thoughts", kind == "reasoning_recap":
		return []Event{reasoning(text)}
	case injected:
		return say(nil, role, Injected, text)
	case role == chat.User:
		return say(nil, role, Person, text)
	default:
		if strings.ContainsAny(text, "\ue200【") {
			text = citation.ReplaceAllString(text, "")
		}
		return say(nil, role, Assistant, text)
	}
	return nil
}

var citation = regexp.MustCompile(` ?(\x{e200}(file)?cite[^\x{e201}]*\x{e201}|【[^】†]*†[^】]*】)`)

func (m *gptMessage) text() (text string, known bool) {
	var parts []string
	switch c := &m.Content; c.Type {
	case "text", "multimodal_text":
		for _, raw := range c.Parts {
			var medium struct {
				Type string `json:"content_type"`
				Text string `json:"text"`
			}
			if len(raw) > 0 && raw[0] == '{' && decode(raw, &medium) == nil {
				parts = append(parts, cmp.Or(medium.Text, "["+strings.TrimSuffix(medium.Type, "_asset_pointer")+"]"))
			} else {
				parts = append(parts, plain(raw))
			}
		}
	case "thoughts":
		for _, t := range c.Thoughts {
			parts = append(parts, t.Content)
		}
	case "code", "execution_output", "system_error", "tether_quote", "tether_browsing_display", "sonic_webpage",
		"reasoning_recap", "user_editable_context", "model_editable_context":
		parts = []string{c.Text, c.Result, plain(c.Recap), c.Profile, c.Instructions, c.Memory}
	default:
		return "", false
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n"), true
}

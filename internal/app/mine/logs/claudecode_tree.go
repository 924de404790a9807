package logs

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// A claudeHead is a line of a Claude Code session, with its content still unread.
type claudeHead struct {
	Type          string `json:"type"`
	UUID          string `json:"uuid"`
	Parent        string `json:"parentUuid"`
	LogicalParent string `json:"logicalParentUuid"`
	SessionID     string `json:"sessionId"`
	RequestID     string `json:"requestId"`
	IsSidechain   bool   `json:"isSidechain"`
	IsMeta        bool   `json:"isMeta"`
	ForkedFrom    struct {
		SessionID string `json:"sessionId"`
		UUID      string `json:"messageUuid"`
	} `json:"forkedFrom"`
	Message *struct {
		ID      string          `json:"id"`
		Model   string          `json:"model"`
		Content json.RawMessage `json:"content"`
		Usage   *struct {
			Input      uint32 `json:"input_tokens"`
			CacheRead  uint32 `json:"cache_read_input_tokens"`
			CacheWrite uint32 `json:"cache_creation_input_tokens"`
			Output     uint32 `json:"output_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

// reply is shared by the lines of one reply. It is 0 for a line that stands alone.
func (h *claudeHead) reply() uint64 {
	if h.Type != "assistant" || h.Message == nil || h.Message.ID == "" {
		return 0
	}
	return keyOf("reply", h.Message.ID, h.RequestID)
}

// A node is what must be known of a line before the lines that follow it are read.
type node struct {
	parent, first int32 // first is the first line of its reply, or itself
	side          bool  // a subagent's
	opens         bool  // a prompt or a reply, with which a branch can begin
	more          bool  // its reply goes on in a later line
	kept          bool
}

// tree reads the shape of a session: a node for each line that is not blank.
func (r *reader) tree() (nodes []node) {
	byUUID, latest := map[uint64]int32{}, map[uint64]int32{}
	previous := "" // the uuid of the latest line that has one
	// The second reading reports what is wrong with the file.
	_ = r.lines(func(_ int, line []byte) bool {
		var h claudeHead
		i := int32(len(nodes))
		n := node{parent: -1, first: i}
		if decode(line, &h) == nil {
			n.side = h.IsSidechain || r.file.subagent
			if h.Message != nil && !h.IsMeta {
				isPrompt := h.Type == "user" && !bytes.Contains(h.Message.Content, []byte(`"tool_result"`))
				n.opens = isPrompt || h.Type == "assistant"
				if isPrompt && isLocalCommand(flat(h.Message.Content)) {
					h.Parent = previous
				}
			}
			if p, ok := byUUID[keyOf(cmp.Or(h.Parent, h.LogicalParent))]; ok && nodes[p].side == n.side {
				n.parent = p
			}
			if h.UUID != "" {
				byUUID[keyOf(h.UUID)] = i
				previous = h.UUID
			}
			if key := h.reply(); key != 0 {
				if before, ok := latest[key]; ok && nodes[before].side == n.side {
					nodes[before].more = true
					n.first = nodes[before].first
				}
				latest[key] = i
			}
		}
		nodes = append(nodes, n)
		return true
	})
	prune(nodes)
	return nodes
}

// isLocalCommand reports whether a prompt is a command that Claude Code ran itself, such as `!make` or `/cost`.
// Some versions give it the notice before the session's first command as its parent, though it edits nothing.
func isLocalCommand(text string) bool {
	return strings.HasPrefix(text, "<bash-input>") || strings.HasPrefix(text, "<command-name>")
}

// prune keeps the way to the last leaf of each tree. A corrupt line or a
// compaction may cut a session into several trees, none of which was abandoned.
func prune(nodes []node) {
	roots := make([]int32, len(nodes))
	for i, n := range nodes {
		roots[i] = int32(i)
		if n.parent >= 0 {
			roots[i] = roots[n.parent]
		}
	}
	walked := make([]bool, len(nodes))
	for i, n := range slices.Backward(nodes) {
		if n.opens && !walked[roots[i]] {
			walked[roots[i]] = true
			for at := int32(i); at >= 0; at = nodes[at].parent {
				nodes[at].kept = true
				nodes[nodes[at].first].kept = true
			}
		}
	}
	// Parallel calls and their results hang beside that way.
	for i := range nodes {
		n := &nodes[i]
		n.kept = n.kept || nodes[n.first].kept || !n.opens && (n.parent < 0 || nodes[n.parent].kept)
	}
}

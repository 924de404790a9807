package logs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// A header is what the first records of a log say about it.
type header struct {
	format, id, began string
	parent            string   // the session that it was forked or spawned from
	ancestors         []string // nearest first
	hasChildren       bool
	orphan            bool // its parent is not among the files
	subagent          bool
	scripted          bool   // a program wrote its prompts
	opening           string // the id of its first line, which is all that a fork may share with its parent
}

func (h *header) family() string {
	if n := len(h.ancestors); n > 0 {
		return h.ancestors[n-1]
	}
	return h.id
}

// survey fills in the header of the current file. Its format stays empty if it is no log.
func (r *reader) survey() error {
	f := r.file
	err := r.lines(func(n int, line []byte) bool {
		var rec struct {
			claudeHead
			Payload    json.RawMessage `json:"payload"`
			ID         string          `json:"id"`
			RecordType string          `json:"record_type"`
			Role       string          `json:"role"`
			Content    json.RawMessage `json:"content"`
			Started    json.RawMessage `json:"started_at"`
			Messages   json.RawMessage `json:"messages"`
		}
		switch {
		case decode(line, &rec) != nil:
		case rec.ID != "" && rec.Started != nil && isList(rec.Messages):
			f.format = Hermes
		case rec.Type == "session_meta":
			f.header = codexHeader(rec.Payload)
		case rec.Payload != nil && slices.Contains([]string{"response_item", "event_msg", "turn_context"}, rec.Type),
			rec.RecordType == "state", rec.Type == "message" && rec.Role != "" && isList(rec.Content):
			f.format = Codex
		case (rec.Type == "user" || rec.Type == "assistant") && rec.Message != nil, rec.Type == "attachment":
			f.header = header{
				format:   ClaudeCode,
				id:       rec.SessionID,
				parent:   rec.ForkedFrom.SessionID,
				subagent: rec.IsSidechain,
				opening:  rec.UUID,
			}
		}
		return f.format == "" && (n < 1000 || rec.Type != "")
	})
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(f.name), ".zst"), ".jsonl")
	if f.format == ClaudeCode {
		// A subagent's file has its parent's session id. A fork's first lines may have it too.
		f.subagent = strings.HasPrefix(stem, "agent-")
		if f.subagent {
			f.id, f.parent = path.Join(f.id, stem), f.id
		} else if len(stem) == 36 && f.id != stem {
			f.id, f.parent = stem, cmp.Or(f.parent, f.id)
		}
	}
	f.id = cmp.Or(f.id, stem)
	return err
}

// holdsNothing reports whether the current file is empty, or has only Claude Code's notes on a session.
// Claude Code leaves such a file when it is closed before the first prompt.
func (r *reader) holdsNothing() bool {
	nothing := true
	err := r.lines(func(_ int, line []byte) bool {
		var rec claudeHead
		nothing = decode(line, &rec) == nil && (rec.Type == "system" || slices.Contains(claudeBookkeeping, rec.Type))
		return nothing
	})
	return nothing && err == nil
}

func codexHeader(payload []byte) header {
	var meta struct {
		ID         string          `json:"id"`
		Timestamp  string          `json:"timestamp"`
		ForkedFrom string          `json:"forked_from_id"`
		Source     json.RawMessage `json:"source"`
	}
	var source struct {
		Subagent json.RawMessage `json:"subagent"`
	}
	var subagent struct {
		Spawn struct {
			Parent string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}
	// A source may be a plain word at either level, which leaves the rest empty.
	_, _, _ = decode(payload, &meta), decode(meta.Source, &source), decode(source.Subagent, &subagent)
	return header{
		format: Codex, id: meta.ID, began: meta.Timestamp,
		parent: cmp.Or(meta.ForkedFrom, subagent.Spawn.Parent), subagent: source.Subagent != nil,
		scripted: slices.Contains([]string{"exec", "mcp"}, plain(meta.Source)),
	}
}

// dropCopies keeps the longest copy of each rollout, or else the one that is plain and active.
func (s *Set) dropCopies() {
	staleness := func(f *file) (n int) {
		if strings.Contains(f.name, "archived_sessions/") {
			n += 2
		}
		if strings.HasSuffix(f.name, ".zst") {
			n++
		}
		return n
	}
	length := func(f *file) (last int) {
		s.file = f
		_ = s.lines(func(n int, _ []byte) bool { last = n; return true }) // what can be read counts
		return last
	}
	slices.SortStableFunc(s.files, func(a, b *file) int { return staleness(a) - staleness(b) })
	best := map[[2]string]*file{}
	for _, f := range s.files {
		if key := [2]string{f.id, f.began}; f.format == Codex && (best[key] == nil || length(f) > length(best[key])) {
			best[key] = f
		}
	}
	s.files = slices.DeleteFunc(s.files, func(f *file) bool {
		drop := f.format == Codex && best[[2]string{f.id, f.began}] != f
		if drop {
			s.sink.Skip(Duplicate, "copy of a rollout", f.name, 0)
		}
		return drop
	})
}

// order puts parents first, so that what a child replays is credited to the session in which it happened.
func (s *Set) order() {
	s.dropCopies()
	byID, byOpening := map[string]*file{}, map[string]*file{}
	for _, f := range s.files {
		byID[f.id] = cmp.Or(byID[f.id], f)
		if f.opening == "" || f.parent != "" {
			continue
		}
		if first := byOpening[f.opening]; first != nil {
			f.parent = first.id
		} else {
			byOpening[f.opening] = f
		}
	}
	for _, f := range s.files {
		f.orphan = byID[f.parent] == nil
		for at := f; at != nil && at.parent != "" && at.parent != f.id && !slices.Contains(f.ancestors, at.parent); {
			f.ancestors = append(f.ancestors, at.parent)
			at = byID[at.parent]
			if at != nil {
				at.hasChildren = true
			}
		}
	}
	slices.SortStableFunc(s.files, func(a, b *file) int { return len(a.ancestors) - len(b.ancestors) })
}

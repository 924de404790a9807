package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

type claudeLine struct {
	claudeHead
	Timestamp        string          `json:"timestamp"`
	PromptSource     string          `json:"promptSource"`
	IsCompactSummary bool            `json:"isCompactSummary"`
	IsAPIError       bool            `json:"isApiErrorMessage"`
	Content          json.RawMessage `json:"content"`
	Origin           json.RawMessage `json:"origin"`
	Attachment       struct {
		Type   string          `json:"type"`
		Prompt json.RawMessage `json:"prompt"`
		Mode   string          `json:"commandMode"`
		Origin json.RawMessage `json:"origin"`
	} `json:"attachment"`
}

var claudeBookkeeping = strings.Fields(`summary progress file-history-snapshot queue-operation custom-title ai-title
	last-prompt tag agent-name agent-color agent-setting permission-mode mode pr-link api-request api-request-route
	api-request-blob api-request-shape atis-latch isolation-latch cost-state tools-used call-started declined-call
	file-history-delta attribution-snapshot content-replacement session-owner worktree-state relocated bridge-session
	frame-link fork-context-ref artifact-comment-monitor artifact-autoreact-ledger`)

// A claudeSession is the state of reading one side of a session.
type claudeSession struct {
	*reader
	open  map[uint64]Usage // the largest usage so far of each reply that has more lines
	waits uint64           // the reply for whose last line held is kept back
	held  []Event
}

// claudeCode reads a session twice: for its shape, and then for its events.
func (r *reader) claudeCode() {
	nodes, f := r.tree(), r.file
	r.sink.Begin(Conversation{ClaudeCode, f.id, f.name, f.family()})
	r.claudeSide(nodes, false)
	if slices.ContainsFunc(nodes, func(n node) bool { return n.side }) {
		id := f.id
		if !f.subagent {
			id += "/sidechain"
		}
		r.sink.Begin(Conversation{ClaudeCode, id, f.name, f.family()})
		r.claudeSide(nodes, true)
	}
}

func (r *reader) claudeSide(nodes []node, side bool) {
	s := claudeSession{reader: r, open: map[uint64]Usage{}}
	err := r.lines(func(n int, line []byte) bool {
		if len(nodes) == 0 {
			return false // the session is still being written
		}
		var rec claudeLine
		if nodes[0].side == side && r.record(line, n, &rec) {
			s.line(&rec, nodes[0], n)
		}
		nodes = nodes[1:]
		return true
	})
	r.emit(s.held...)
	if err != nil && !side {
		r.skip(Corrupt, cutShort, 0)
	}
}

func (s *claudeSession) line(rec *claudeLine, at node, n int) {
	events, model := s.events(rec, at.side, n), ""
	replayed := s.replayed(rec, at.side)
	events = refusals(events)
	switch {
	case len(events) == 0:
	case !at.kept:
		events = nil
		s.skip(Abandoned, "line on an earlier branch", n)
	case s.copied(rec, events[0].Content) || replayed:
		events = copies(events)
		s.skip(Duplicate, "line that a fork or a subagent copied", n)
	}
	for i := range events {
		if e := &events[i]; e.Type == cell.ToolResult && !e.Copied {
			e.Content = s.persisted(e.Content, n)
		}
	}
	if rec.Type == "assistant" && rec.Message != nil && !rec.synthetic() && !replayed {
		model = rec.Message.Model
		if usage := s.bill(rec, at.more); usage != nil {
			if len(events) == 0 || events[0].Copied {
				events = append(events, Event{Role: chat.Assistant, Type: Spending, Author: Assistant})
			}
			events[len(events)-1].Usage = usage
		}
	}
	s.arrange(place(events, n, when(rec.Timestamp), model), rec.reply(), at.more)
}

// refusals marks the calls that the person refused, and gives them back the words that they refused with.
func refusals(events []Event) []Event {
	const refused = "The user doesn't want to proceed with this tool use"
	for i := range events {
		e := &events[i]
		if e.Type != cell.ToolResult || !strings.HasPrefix(e.Content, refused) {
			continue
		}
		notice, words, _ := strings.Cut(e.Content, " To tell you how to proceed, the user said:")
		words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
		e.Content = notice
		e.Interrupts = true
		events = prompt(events, claudeWrappers, Person, words)
	}
	return events
}

func (rec *claudeLine) synthetic() bool { return rec.IsAPIError || rec.Message.Model == "<synthetic>" }

// typed reports whether a person wrote a prompt. Its origin is believed over its source,
// since an editor sends what is typed in it through the SDK.
func (rec *claudeLine) typed() bool {
	var origin struct {
		Kind string `json:"kind"`
	}
	// A line has one of these at most, and an older one has neither.
	_, _ = decode(rec.Origin, &origin), decode(rec.Attachment.Origin, &origin)
	switch {
	case rec.IsMeta, rec.IsCompactSummary, cmp.Or(rec.Attachment.Mode, "prompt") != "prompt":
		return false
	case origin.Kind != "":
		return origin.Kind == "human"
	}
	return rec.PromptSource != "system" && rec.PromptSource != "sdk"
}

func (s *claudeSession) events(rec *claudeLine, side bool, n int) (events []Event) {
	author := Injected
	if !side && rec.Type != "assistant" && rec.typed() {
		author = Person
	}
	switch {
	case rec.Type == "user" && rec.Message != nil:
		return s.content(s.blocks(rec.Message.Content, n), chat.User, author, claudeWrappers, n)
	case rec.Type == "assistant" && rec.Message != nil:
		if !rec.synthetic() {
			author = Assistant
		}
		return s.content(s.blocks(rec.Message.Content, n), chat.Assistant, author, nil, n)
	case rec.Type == "attachment" && rec.Attachment.Type == "queued_command":
		return s.content(s.blocks(rec.Attachment.Prompt, n), chat.User, author, claudeWrappers, n)
	case rec.Type == "attachment" && rec.Attachment.Prompt != nil: // a person may have typed it
		s.skip(Unknown, "attachment "+rec.Attachment.Type, n)
	case rec.Type == "system" && plain(rec.Content) != "":
		return say(nil, roleSystem, Injected, plain(rec.Content))
	case rec.Type == "system", rec.Type == "attachment", slices.Contains(claudeBookkeeping, rec.Type):
		s.skip(Bookkeeping, strings.TrimSpace(rec.Type+" "+rec.Attachment.Type), n)
	default:
		s.skip(Unknown, "record "+cmp.Or(rec.Type, "with no type"), n)
	}
	return nil
}

// copied reports whether a line was read before, under its own uuid or the one that it was forked from.
func (s *claudeSession) copied(rec *claudeLine, text string) bool {
	if rec.UUID == "" {
		return rec.Timestamp != "" && s.again(keyOf("line", rec.Timestamp, text))
	}
	copied := s.again(keyOf("line", rec.UUID))
	return rec.ForkedFrom.UUID != "" && s.again(keyOf("line", rec.ForkedFrom.UUID)) || copied
}

// replayed reports whether a side question repeats a reply of its parent under a new request.
func (s *claudeSession) replayed(rec *claudeLine, side bool) bool {
	if rec.reply() == 0 {
		return false
	}
	key := keyOf("message", rec.Message.ID)
	if !side {
		s.again(key)
	}
	return side && s.has(key)
}

// bill returns, at the last line of a reply, the tokens of it that are not yet counted.
func (s *claudeSession) bill(rec *claudeLine, more bool) *Usage {
	key := rec.reply()
	most := s.open[key]
	delete(s.open, key)
	if u := rec.Message.Usage; u != nil {
		usage := Usage{int64(u.Input), int64(u.CacheRead), int64(u.CacheWrite), int64(u.Output)}
		if usage.Total() > most.Total() {
			most = usage
		}
	}
	if more {
		s.open[key] = most
		return nil
	}
	if id := cmp.Or(rec.ForkedFrom.UUID, rec.UUID); key == 0 && id != "" {
		key = keyOf("reply", id)
	}
	b := s.billed[key]
	billed := Usage{int64(b[0]), int64(b[1]), int64(b[2]), int64(b[3])}
	if most.Total() <= billed.Total() {
		return nil
	}
	if key != 0 {
		s.billed[key] = [4]uint32{
			uint32(most.Input), uint32(most.CacheRead), uint32(most.CacheWrite), uint32(most.Output),
		}
	}
	return new(most.beyond(billed))
}

// arrange keeps the blocks of a reply together. The result of one call may be
// logged before the next call of the same reply, which would make two turns of one.
func (s *claudeSession) arrange(events []Event, reply uint64, more bool) {
	const mostHeld = 32
	switch {
	case reply == 0 && s.waits != 0 && len(s.held) < mostHeld:
		s.held = append(s.held, events...)
		return
	case reply != 0 && reply == s.waits:
		s.emit(events...)
		if more {
			return
		}
		events = nil
	}
	s.emit(s.held...)
	s.emit(events...)
	s.held = nil
	s.waits = 0
	if more {
		s.waits = reply
	}
}

package logs

import (
	"fmt"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// A rollout is the state of reading one of Codex's files.
type rollout struct {
	*reader
	echoes bool // it has no response_item, so messages come from event_msg
	model  string
	open   openCalls

	turnID    string
	replaying bool    // what is being read happened in an ancestor
	prompts   []Event // wait for the turn's id, which may follow them

	opening        string // the first prompt
	aborted, began bool

	total     *codexUsage
	spent     bool    // some of it is the file's own
	held      []Event // wait for their token count
	heldBytes int
}

const replay = "record that a fork replayed"

// inherited reports whether an ancestor has a record, and keeps it for the file's own children.
func (s *rollout) inherited(record ...string) bool {
	key := func(session string) uint64 { return keyOf(append([]string{"record", session}, record...)...) }
	if s.file.hasChildren {
		s.again(key(s.file.id))
	}
	return slices.ContainsFunc(s.file.ancestors, func(id string) bool { return s.has(key(id)) })
}

func (s *rollout) turn(id string) {
	if id == "" || id == s.turnID {
		return
	}
	// Two forks of a parent that was not given share its turns too.
	had := func(session string) bool { return s.has(scoped(session, id)) }
	s.turnID, s.replaying = id, slices.ContainsFunc(s.file.ancestors, had)
	s.again(scoped(s.file.id, id))
	s.settle()
}

func (s *rollout) take(e Event) {
	if e.Author == Assistant || e.Author == Tool || len(s.prompts) >= 32 {
		s.settle()
		s.pass(e)
	} else {
		s.prompts = append(s.prompts, e)
	}
}

func (s *rollout) settle() {
	for _, e := range s.prompts {
		s.pass(e)
	}
	s.prompts = nil
}

// replayed goes by the turn's id. In a file without them, a replay lasts while an ancestor has each record.
func (s *rollout) replayed(prompt bool, record ...string) bool {
	if !s.file.hasChildren && !s.replaying {
		return false
	}
	inherited := s.inherited(record...)
	if s.turnID == "" {
		s.replaying = s.replaying && (inherited || record[0] == Injected)
		return s.replaying && inherited
	}
	// A new prompt that no turn follows is still the fork's own.
	return s.replaying && (inherited || !prompt || s.file.orphan)
}

func (s *rollout) pass(e Event) {
	kind := e.Type
	if e.Role == roleSystem || e.Author == Injected && wrapped(codexWrappers, e.Content) > 0 {
		kind = Injected // a fork may be given fresh context ahead of its replay
	}
	if s.replayed(e.Author == Person, kind, e.CallID, e.Content) {
		s.skip(Duplicate, replay, e.Line)
		s.hold(copies([]Event{e})...)
		return
	}
	s.aborted = s.aborted || e.Interrupts
	if e.Author == Person && !s.began {
		if s.aborted && e.Content == s.opening {
			s.aborted = false
			s.skip(Duplicate, "first prompt, sent again after an abort", e.Line)
			return
		}
		s.opening, s.began = e.Content, s.opening != ""
	}
	s.began = s.began || e.Author == Assistant && e.Type == cell.Message
	s.hold(e)
}

func (s *rollout) hold(events ...Event) {
	for _, e := range events {
		if len(s.held) >= 256 || s.heldBytes > 4<<20 {
			s.release()
		}
		s.held, s.heldBytes = append(s.held, e), s.heldBytes+len(e.Content)
	}
}

func (s *rollout) release() {
	s.emit(s.held...)
	clear(s.held)
	s.held, s.heldBytes = s.held[:0], 0
}

// In a codexUsage, input includes what was read from the cache or written to it, and output includes reasoning.
type codexUsage struct {
	Input   int64 `json:"input_tokens"`
	Cached  int64 `json:"cached_input_tokens"`
	Written int64 `json:"cache_write_input_tokens"`
	Output  int64 `json:"output_tokens"`
}

func (u *codexUsage) plus(v *codexUsage) *codexUsage {
	return &codexUsage{u.Input + v.Input, u.Cached + v.Cached, u.Written + v.Written, u.Output + v.Output}
}

func (u *codexUsage) minus(v *codexUsage) *codexUsage {
	return &codexUsage{u.Input - v.Input, u.Cached - v.Cached, u.Written - v.Written, u.Output - v.Output}
}

// parts takes the input apart, so that no token is in two parts.
func (u *codexUsage) parts() *Usage {
	input := max(0, u.Input)
	read := max(0, min(u.Cached, input))
	written := max(0, min(u.Written, input-read))
	return &Usage{Input: input - read - written, CacheRead: read, CacheWrite: written, Output: max(0, u.Output)}
}

// count takes a token_count, whose total is cumulative, and puts the step on the latest reply.
func (s *rollout) count(raw []byte, n int, at time.Time) {
	var info struct {
		Total *codexUsage `json:"total_token_usage"`
		Last  *codexUsage `json:"last_token_usage"`
	}
	if raw != nil && !s.record(raw, n, &info) {
		return
	}
	step, before := info.Last, s.total
	switch total := info.Total; {
	case total == nil && step == nil:
		s.skip(Bookkeeping, "token_count with no usage", n)
		return
	case total == nil && before != nil:
		s.total = before.plus(step)
	case total == nil:
		s.total = step
	case before != nil && *total == *before:
		s.skip(Duplicate, "token_count", n)
		return
	case before != nil && total.Input >= before.Input && total.Output >= before.Output:
		// The difference also covers a count that was lost with a corrupt line.
		s.total = total
		step = total.minus(before)
	case step == nil || before == nil && s.file.parent == "":
		s.total, step = total, total
	default: // the total began again, or began at the parent's
		s.total = total
	}
	// A fork may repeat its parent's last count after its own first turn has begun.
	total := fmt.Sprint(*s.total)
	s.settle()
	if s.replayed(false, Spending, total) || !s.spent && !s.file.subagent && s.inherited(Spending, total) {
		s.skip(Duplicate, replay, n)
		return
	}
	s.spent = true
	usage := step.parts()
	if usage.Total() == 0 {
		return
	}
	defer s.release()
	for i, e := range slices.Backward(s.held) {
		if e.Author == Assistant && !e.Copied {
			s.held[i].Usage = usage
			return
		}
	}
	s.held = append(s.held, Event{
		Role: chat.Assistant, Type: Spending, Author: Assistant,
		Model: s.model, Line: n, Time: at, Usage: usage,
	})
}

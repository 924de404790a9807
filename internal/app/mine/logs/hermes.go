package logs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
)

// A hermesSession is one line of what `hermes sessions export` writes.
type hermesSession struct {
	ID       string            `json:"id"`
	Source   string            `json:"source"`
	Model    string            `json:"model"`
	Parent   string            `json:"parent_session_id"`
	Started  float64           `json:"started_at"`
	Messages []json.RawMessage `json:"messages"`

	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
	Output     int64 `json:"output_tokens"` // includes reasoning
}

// hermesPrograms are the sources of a session whose prompts no person wrote.
var hermesPrograms = strings.Fields("subagent cron curator tool webhook")

// hermesSessions is what must be known of all the exported sessions before any is read.
type hermesSessions struct {
	parents map[string]string
	billed  map[string]Usage // a session may be in several exports
}

// listHermes notes the parent and the messages of each session in the current file.
// A branch begins with a copy of its parent's messages, and an export has the latest session first.
func (r *reader) listHermes() {
	// The second reading reports what is wrong with the file.
	_ = r.lines(func(_ int, line []byte) bool {
		var s hermesSession
		if decode(line, &s) != nil {
			return true
		}
		r.sessions.parents[s.ID] = s.Parent
		names := messageNames{}
		for _, raw := range s.Messages {
			if m := new(hermesMessage); decode(raw, m) == nil {
				r.again(keyOf("listed", s.ID, names.next(m)))
			}
		}
		return true
	})
}

// family is a session's earliest ancestor.
func (h hermesSessions) family(id string) string {
	for range len(h.parents) { // a damaged file may make a circle
		if h.parents[id] == "" {
			break
		}
		id = h.parents[id]
	}
	return id
}

// messageNames gives a message the name that its copies get too, though they have other ids and times.
// It counts how often each thing has been said in a session.
type messageNames map[uint64]int

func (said messageNames) next(m *hermesMessage) string {
	// A compaction shortens arguments and results, so those go by the call's id.
	what := m.CallID
	if len(m.Calls) > 0 {
		what = m.Calls[0].ID
	}
	key := keyOf(m.Role, cmp.Or(what, flat(m.Content)))
	said[key]++
	return strconv.FormatUint(key, 16) + " " + strconv.Itoa(said[key])
}

func (r *reader) hermes() {
	err := r.lines(func(n int, line []byte) bool {
		var s hermesSession
		switch {
		case !r.record(line, n, &s):
		case s.ID == "" || s.Messages == nil:
			r.skip(Unknown, "record that is no session", n)
		default:
			r.hermesSession(&s, n)
		}
		return true
	})
	if err != nil {
		r.skip(Corrupt, cutShort, 0)
	}
}

func (r *reader) hermesSession(s *hermesSession, line int) {
	r.sink.Begin(Conversation{Hermes, s.ID, r.file.name, r.sessions.family(s.ID)})
	prompter := Person
	if slices.Contains(hermesPrograms, s.Source) {
		prompter = Injected
	}
	copying := s.Parent != "" && s.Source != "subagent"
	names := messageNames{}
	latest := epoch(s.Started)
	for _, raw := range s.Messages {
		var m hermesMessage
		if !r.record(raw, line, &m) {
			continue
		}
		events := r.hermesMessage(&m, prompter, line)
		name := names.next(&m)
		inherited := copying && r.has(keyOf("listed", s.Parent, name))
		copying = inherited || copying && m.summarizes() // a summary may stand among the copies
		switch {
		case inherited:
			r.skip(Duplicate, "message that a branch copied", line)
			events = copies(events)
		case r.again(keyOf("read", s.ID, name)):
			r.skip(Duplicate, anotherExport, line)
			events = copies(events)
		}
		latest = cmp.Or(epoch(m.Time), latest)
		r.emit(place(events, line, latest, s.Model)...)
	}
	if usage := r.sessions.bill(s); usage.Total() > 0 {
		spending := Event{Role: chat.Assistant, Type: Spending, Author: Assistant, Usage: &usage}
		r.emit(place([]Event{spending}, line, latest, s.Model)...)
	}
}

// bill returns the tokens of a session that are not yet counted. Hermes keeps only their sums.
func (h hermesSessions) bill(s *hermesSession) Usage {
	usage := Usage{s.Input, s.CacheRead, s.CacheWrite, s.Output}.beyond(h.billed[s.ID])
	h.billed[s.ID] = h.billed[s.ID].Plus(usage)
	return usage
}

// epoch is zero for seconds that are not a time.
func epoch(seconds float64) time.Time {
	const farFuture = 1e11 // in the year 5138
	if seconds <= 0 || seconds > farFuture {
		return time.Time{}
	}
	return time.UnixMicro(int64(seconds * 1e6)).UTC()
}

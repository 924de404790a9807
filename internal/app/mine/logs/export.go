package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/segmentio/encoding/json"
)

// An exported conversation is Claude's or ChatGPT's. Their files have the same name.
type exported struct {
	UUID     string            `json:"uuid"`
	Model    string            `json:"model"`
	Leaf     string            `json:"current_leaf_message_uuid"`
	Messages []json.RawMessage `json:"chat_messages"`

	ID             string                     `json:"id"`
	ConversationID string                     `json:"conversation_id"`
	Current        string                     `json:"current_node"`
	Mapping        map[string]json.RawMessage `json:"mapping"`

	data   []byte
	line   int
	breaks []int32 // where the lines of data end
}

// offset is where a part of the conversation starts in it.
func (c *exported) offset(part []byte) int {
	if n := cap(c.data) - cap(part); n >= 0 && n < len(c.data) && len(part) > 0 && &c.data[n] == &part[0] {
		return n
	}
	return max(0, bytes.Index(c.data, part))
}

func (c *exported) lineOf(part []byte) int {
	n, _ := slices.BinarySearch(c.breaks, int32(c.offset(part)))
	return c.line + n
}

func (r *reader) export() {
	in, done, err := r.file.open()
	if err != nil {
		r.skip(Corrupt, cutShort, 0)
		return
	}
	defer done()
	count := 0
	s := splitter{line: 1, visit: func(data []byte, line int) {
		count++
		c := exported{data: data, line: line}
		if !r.record(data, line, &c) {
			return
		}
		for at := 0; bytes.IndexByte(data[at:], '\n') >= 0; at++ {
			at += bytes.IndexByte(data[at:], '\n')
			c.breaks = append(c.breaks, int32(at))
		}
		id := cmp.Or(c.UUID, c.ConversationID, c.ID, fmt.Sprintf("%s#%d", r.file.name, count))
		switch {
		case c.Mapping != nil:
			r.sink.Begin(Conversation{ChatGPT, id, r.file.name, id})
			r.chatGPT(&c, id)
		case c.Messages != nil:
			r.sink.Begin(Conversation{Claude, id, r.file.name, id})
			r.claude(&c, id)
		default:
			r.skip(Unknown, "record with neither mapping nor chat_messages", line)
		}
	}}
	for err == nil || errors.Is(err, bufio.ErrBufferFull) {
		var chunk []byte
		chunk, err = in.ReadSlice('\n')
		s.feed(chunk)
		if r.stopped() {
			return
		}
	}
	switch {
	case count == 0 && s.list == 0:
		r.skip(Unknown, "file with no record of a known kind", 0)
	case !errors.Is(err, io.EOF) || s.depth != 0:
		r.skip(Corrupt, cutShort, s.line)
	}
}

// A splitter finds the objects of a JSON list, bare or under "conversations", in a
// stream. A decoder would hold a huge one whole, and would not know its line.
type splitter struct {
	visit func(object []byte, line int) // the object is nil if it is too large

	line, depth     int
	list            int // the depth inside the list, once it is found
	quoted, escaped bool
	key             []byte // the latest string of the outermost object
	object          []byte
	start           int // the line of the object that is being gathered, or 0
	inList          bool
}

// feed takes the next bytes, which hold no line break before their last.
func (s *splitter) feed(chunk []byte) {
	from := 0
	for i, c := range chunk {
		if s.quoted {
			switch {
			case s.escaped:
				s.escaped = false
			case c == '\\':
				s.escaped = true
			case c == '"', c == '\n': // no string spans lines, so a damaged one ends with its own
				s.quoted = false
			case s.depth == 1 && len(s.key) < 16:
				s.key = append(s.key, c)
			}
			continue
		}
		switch c {
		case '"':
			s.quoted = true
			s.key = s.key[:0]
		case '[', '{':
			if c == '[' && (s.depth == 0 || s.depth == 1 && !s.inList && string(s.key) == "conversations") {
				s.list = s.depth + 1
				s.inList = true
			} else if s.inList && s.depth == s.list {
				from = i
				s.start = s.line
				s.object = s.object[:0]
			}
			s.depth++
		case ']', '}':
			s.depth--
			if s.start > 0 && s.depth == s.list {
				s.object = gather(s.object, chunk[from:i+1])
				if len(s.object) > largest {
					s.visit(nil, s.start)
				} else {
					s.visit(s.object, s.start)
				}
				s.start = 0
			}
			s.inList = s.inList && s.depth >= s.list
		}
	}
	if s.start > 0 {
		s.object = gather(s.object, chunk[from:])
	}
	if bytes.HasSuffix(chunk, []byte("\n")) {
		s.line++
	}
}

// branch lists the way from the root to a leaf. It ends at a parent that is absent, or seen before.
func branch[T any](nodes map[string]*T, leaf string, parent func(*T) string) (way []*T) {
	for n := nodes[leaf]; n != nil; n = nodes[leaf] {
		delete(nodes, leaf)
		way, leaf = append(way, n), parent(n)
	}
	slices.Reverse(way)
	return way
}

const (
	otherBranch   = "message on another branch"
	anotherExport = "message that was exported before"
)

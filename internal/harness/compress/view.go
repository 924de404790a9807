package compress

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

const (
	recent     = 5 // the last messages, which are never touched
	sameResult = "Same result as the last identical call."
)

// A view is a conversation on its way to being sent.
type view struct {
	messages []chat.Message
	start    int
	drafts   []*draft // oldest first
	size     int      // in bytes, of all messages
	composed int
	values   map[int][]string // the critical values of the protected messages that have been read
}

// counts reports whether a message is one of the conversation's own.
func counts(m chat.Message) bool { return m.Role != chat.User || m.By == "" }

// recentStarts gives, for each length that the conversation has had, where its last five messages began.
func recentStarts(messages []chat.Message) []int {
	starts := make([]int, len(messages)+1)
	var counted []int
	for i, m := range messages {
		if counts(m) {
			counted = append(counted, i)
		}
		if len(counted) >= recent {
			starts[i+1] = counted[len(counted)-recent]
		}
	}
	return starts
}

func touchable(m chat.Message) bool {
	return (m.Role == chat.Result && !m.Verbatim || m.Role == chat.Assistant && !interleaved(m.Thinking)) &&
		len(m.Content) > len(cutMark) && strings.TrimSpace(m.Content) != ""
}

// interleaved reports whether a turn's text came in several blocks among its
// thinking. A rewrite would join them, and Anthropic refuses thinking that has moved.
func interleaved(thinking json.RawMessage) bool {
	var places []struct{ Text string }
	if len(thinking) == 0 || json.Unmarshal(thinking, &places) != nil {
		return false
	}
	texts := 0
	for _, p := range places {
		if p.Text != "" {
			texts++
		}
	}
	return texts > 1
}

// newView prepares every form of every passage. A form depends only on earlier
// messages, so it is the same at every turn; and on none, if each must stand alone.
func newView(messages []chat.Message, start int, alone bool) *view {
	v := &view{messages: messages, start: start, size: sizeOf(messages...), values: map[int][]string{}}
	var (
		said    = map[string]bool{} // critical values
		shapes  = newShapes()
		calls   = map[string]chat.Call{} // by id
		answers = map[chat.Call]string{} // the last to each call, whatever its id
	)
	for i, m := range messages[:recentStarts(messages)[len(messages)]] {
		if alone {
			said, shapes = map[string]bool{}, newShapes()
		}
		for _, c := range m.Calls {
			calls[c.ID] = chat.Call{Name: c.Name, Arguments: c.Arguments}
		}
		repeated := false
		if call, known := calls[m.CallID]; known && m.Role == chat.Result && i >= start && !alone {
			repeated = answers[call] == m.Content && len(m.Content) > 2*len(sameResult)
			answers[call] = m.Content
		}
		if i < start || !touchable(m) {
			v.values[i] = valuesIn(m)
			for _, value := range v.values[i] {
				said[value] = true
			}
			continue
		}
		d := &draft{index: i, role: m.Role, content: m.Content}
		known := shapes
		if repeated {
			known = newShapes() // its keys will not be sent
		}
		for n, p := range passagesOf(m, said, known) {
			if repeated {
				p.forms[tight], p.forms[remnant] = "", ""
				if n == 0 {
					p.forms[tight], p.forms[remnant] = sameResult, sameResult
				}
			}
			d.add(p)
		}
		v.drafts = append(v.drafts, d)
	}
	return v
}

// passagesOf also adds the message's critical values to those said.
func passagesOf(m chat.Message, said map[string]bool, shapes *shapes) (passages []*passage) {
	if data, ok := dataOf(m); ok {
		p := dataPassage(m.Content, data, shapes)
		for _, value := range p.values {
			said[value] = true
		}
		return []*passage{p}
	}
	paragraphs := paragraphsOf(m)
	// An assistant mostly repeats what it was told. A tool is a source, in which
	// a number that was seen before may well mean something else.
	choose(paragraphs, said, m.Role == chat.Result)
	for _, paragraph := range paragraphs {
		passages = append(passages, prosePassage(paragraph))
	}
	return passages
}

func (v *view) set(p *passage, level int) {
	d := p.draft
	v.size -= d.size()
	d.total(p, -1)
	p.level = level
	d.total(p, 1)
	v.size += d.size()
}

func (v *view) setAll(d *draft, level int) {
	for _, p := range d.passages {
		v.set(p, level)
	}
}

// gone reports whether a draft is past changing.
func (d *draft) gone() bool { return d.cut || d.expired }

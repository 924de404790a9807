package compress

import (
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// valuesIn lists the critical values of a message's text.
func valuesIn(m chat.Message) (values []string) {
	if data, ok := dataOf(m); ok {
		return scalars(m.Content, data)
	}
	for s := range sentencesOf(m) {
		values = append(values, s.values...)
	}
	return values
}

// tally counts the distinct critical values, and those that are sent. Each is sought only in what
// is sent of the passages that held it, so that 3 does not pass for kept because a 13 is elsewhere.
func (v *view) tally(changed []*draft) (values, exact int) {
	kept := map[string]bool{}
	keep := func(values ...string) {
		for _, value := range values {
			if !kept[value] {
				kept[value] = true
				exact++
			}
		}
	}
	for i, m := range v.messages {
		for _, c := range m.Calls {
			keep(valuesIn(chat.Message{Role: chat.Result, Content: c.Arguments})...)
		}
		if len(changed) == 0 || changed[0].index != i {
			if values, read := v.values[i]; read {
				keep(values...)
			} else {
				keep(valuesIn(m)...)
			}
			continue
		}
		for _, p := range changed[0].passages {
			rest := p.form() // values keep their order, so one pass finds them
			for _, value := range p.values {
				at := strings.Index(rest, value)
				if at >= 0 {
					rest = rest[at+len(value):]
				}
				if at >= 0 || strings.Contains(p.form(), value) {
					keep(value)
				} else if !kept[value] {
					kept[value] = false
				}
			}
		}
		changed = changed[1:]
	}
	return len(kept), exact
}

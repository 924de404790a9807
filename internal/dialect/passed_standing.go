package dialect

import (
	"encoding/json"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
)

// Standing gives the JSON of what stands before a request's conversation: its tools and its system text.
// An agent may change those at any turn, and [Passed.Backwards] would reach them last or never.
func (p *Passed) Standing() []json.RawMessage {
	standing := []json.RawMessage{p.fields["tools"], p.fields[p.system]}
	for _, entry := range p.entries {
		if roleOf(stringOf(fastFields(entry)["role"])) != chat.System {
			break
		}
		standing = append(standing, entry)
	}
	return slices.DeleteFunc(standing, func(raw json.RawMessage) bool { return !Present(raw) })
}

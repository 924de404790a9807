package cell

import (
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

// A Receipt lets a later run reuse a play or a label, and says so in the run that does.
type Receipt struct {
	// Key is the hash of all that shaped it.
	Key  string    `json:"key"`
	Date time.Time `json:"date"`
	// Model tells its model from others, whatever name that is served under.
	Model string `json:"model"`
	// Price is the hash of the price that gave its cost, if one did.
	Price string `json:"price,omitempty"`

	// The rest are set only where it is reused. From is the run that paid for it, with Calls and Took.
	From  string     `json:"from,omitempty"`
	Calls int        `json:"calls,omitempty"`
	Took  chat.Usage `json:"took,omitzero"`
	// Unchecked is set when no new reply had named its model.
	Unchecked bool `json:"unchecked,omitempty"`
}

// Reused reports whether another run paid for it. A nil Receipt is of something that cannot be reused.
func (r *Receipt) Reused() bool { return r != nil && r.From != "" }

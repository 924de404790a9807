package provider

import (
	"github.com/masterwork/masterwork/internal/chat"
)

// Spell gives the body that would be sent for a request, and sends nothing. opened is the model as [Pool.Open]
// gave it, which knows what its server has been found to need.
func Spell(m *Model, opened chat.Model, req chat.Request) ([]byte, error) {
	r, hasServer := opened.(remote)
	if !hasServer {
		r = remote{Model: m, quirks: &quirks{}}
	}
	spelt, _ := r.quirks.adjust(r.request(req))
	x, err := newExchange(r, spelt)
	return x.body, err
}

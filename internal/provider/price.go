package provider

import "github.com/masterwork/masterwork/internal/chat"

// Cost is what so many tokens cost at the spec's price, or nil without one.
func (m *Model) Cost(input, cached, output float64) *float64 {
	if m.Price == nil {
		return nil
	}
	return new(chat.Price(*m.Price).Cost(input, cached, output))
}

// costOf is what a reply cost at the spec's price, or nil without one. Its counts are as the server gave them.
func (m *Model) costOf(r chat.Reply, output float64) *float64 {
	return m.Cost(r.Input, max(0, min(r.Cached, r.Input)), output)
}

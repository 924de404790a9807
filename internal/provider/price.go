package provider

import (
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

// RatesOf are the prices that a spec gives a model.
func RatesOf(m *specs.Model) chat.Rates {
	rates := chat.Rates{Flat: (*chat.Price)(m.Price)}
	if len(m.Prices) > 0 {
		rates.ByName = make(map[string]chat.Price, len(m.Prices))
	}
	for name, price := range m.Prices {
		rates.ByName[name] = chat.Price(price)
	}
	return rates
}

// WayToPrice tells the user how to give a model its price.
func WayToPrice(m *Model) string {
	if m.Through && !m.IsOneModel() {
		return `give its through a price for each model that it asks for, as in ` +
			`price: {"MODEL": {input, output}}, in dollars for a million tokens`
	}
	return "give its model a price: {input, output}, in dollars for a million tokens"
}

// Cost is what so many tokens cost at the spec's price if none is written to the cache, or nil without a price.
func (m *Model) Cost(input, cached, output float64) *float64 {
	return m.costOf(chat.Reply{Input: input, Cached: cached}, output)
}

// ColdCost is what a request that finds nothing in the cache should cost, or nil without a price.
// A price that states a dearer cache_write is taken to mean that all the input is written.
func (m *Model) ColdCost(input, output float64) *float64 {
	r := chat.Reply{Input: input}
	if m.Price != nil && m.Price.CacheWrite > m.Price.Input {
		r.Written = input
	}
	return m.costOf(r, output)
}

// costOf is what a reply cost at the spec's price, or nil without one. Its counts are as the server gave them.
func (m *Model) costOf(r chat.Reply, output float64) *float64 {
	if m.Price == nil {
		return nil
	}
	return new(chat.SplitOf(r, output).Cost(chat.Price(*m.Price)))
}

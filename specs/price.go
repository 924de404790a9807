package specs

import (
	"slices"

	"cuelang.org/go/cue"
)

// A Price is in dollars for a million tokens.
type Price struct {
	Input, Output, Cached float64
	// CacheWrite is for input that the server writes to its cache. Left at 0 it is 1.25 times Input,
	// unless FreeCacheWrite is set.
	CacheWrite     float64
	FreeCacheWrite bool
}

func readPrice(n node) *Price {
	if !n.exists() {
		return nil
	}
	price := &Price{Input: n.get("input").float(), Output: n.get("output").float()}
	price.Cached = price.Input
	if n.get("cached").exists() {
		price.Cached = n.get("cached").float()
	}
	if write := n.get("cache_write"); write.exists() {
		price.CacheWrite = write.float()
		price.FreeCacheWrite = price.CacheWrite == 0
	}
	return price
}

// readModelPrice reads one price, or for a proxy one under each model's name.
func readModelPrice(model node, m *Model) {
	n := model.get("price")
	if !m.Through || !n.exists() {
		m.Price = readPrice(n)
		return
	}
	shape := schema(n.src.cue, "#Price")
	const want = "{input, output}, in dollars for a million tokens"
	byName := slices.ContainsFunc(n.fields(), func(field node) bool { return field.is(cue.StructKind) })
	if !byName {
		n.conform(shape, want)
		m.Price = readPrice(n)
		if m.Name == "" && m.Launch == nil && !model.get("simulated").exists() {
			n.mistake("is one price, and with no name the command may choose a cheap model and an expensive one").
				hint(`give each model its own, as in price: {"MODEL": {input: %v, output: %v}}; or add name`,
					m.Price.Input, m.Price.Output)
		}
		return
	}
	m.Prices = map[string]Price{}
	for _, named := range n.fields() {
		named.conform(shape, want)
		m.Prices[named.name] = *readPrice(named)
	}
	if _, priced := m.Prices[m.Name]; m.Name != "" && !priced {
		n.mistake("has none for %q, which is the model that every call goes to", m.Name).
			hint("add %q: {input, output}", m.Name)
	}
}

// readReportedPrice reads the price of the tokens that an arm reports. way says how it could report them.
func readReportedPrice(arm node, reports bool, way string) *Price {
	n := arm.get("price")
	if n.exists() && !reports {
		n.mistake("has no tokens to apply to, as the arm reports none").hint("%s; or remove the price", way)
	}
	return readPrice(n)
}

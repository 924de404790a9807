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
func readModelPrice(n node, m *Model) {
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
		return
	}
	m.Prices = map[string]Price{}
	for _, named := range n.fields() {
		named.conform(shape, want)
		m.Prices[named.name] = *readPrice(named)
	}
}

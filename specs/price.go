package specs

// A Price is in dollars for a million tokens.
type Price struct{ Input, Output, Cached float64 }

func readPrice(n node) *Price {
	if !n.exists() {
		return nil
	}
	price := &Price{Input: n.get("input").float(), Output: n.get("output").float()}
	price.Cached = price.Input
	if n.get("cached").exists() {
		price.Cached = n.get("cached").float()
	}
	return price
}

package specs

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

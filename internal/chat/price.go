package chat

import "math"

const (
	// writeOverInput is what Anthropic and OpenAI charge for a write to the cache, as a multiple of plain input.
	writeOverInput = 1.25
	// hourOverWrite is what a write that is kept for an hour costs, as a multiple of any other.
	hourOverWrite = 1.6
	// rounding is the relative error that arithmetic on prices may bring.
	rounding = 1e-9
)

// A Price is in dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	Cached float64 `json:"cached"`
	// CacheWrite is for input that the server writes to its cache. Left at 0 it is 1.25 times Input,
	// unless FreeCacheWrite is set.
	CacheWrite     float64 `json:"cache_write,omitempty"`
	FreeCacheWrite bool    `json:"free_cache_write,omitempty"`
}

// Cost is what so many tokens cost if none was written to the cache. input includes those that were cached.
func (p Price) Cost(input, cached, output float64) float64 {
	return ((input-cached)*p.Input + cached*p.Cached + output*p.Output) / 1e6
}

// Explains reports whether some split of the tokens into input and output would cost this much.
// It leaves cache writes out: it is for runs that kept no split, and those priced a write as plain input.
func (p Price) Explains(tokens, cost float64) bool {
	least := tokens * min(p.Input, p.Output, p.Cached) / 1e6
	most := tokens * max(p.Input, p.Output, p.Cached) / 1e6
	return cost >= least*(1-rounding) && cost <= most*(1+rounding)
}

// write is the price of a write to the cache, whether stated or by default.
func (p Price) write() float64 {
	if StatesCacheWrite(p) {
		return p.CacheWrite
	}
	return p.Input * writeOverInput
}

// StatesCacheWrite reports whether a price has its own figure for writes to the cache.
func StatesCacheWrite(p Price) bool { return p.CacheWrite != 0 || p.FreeCacheWrite }

// SamePrice reports whether two prices charge alike, as they do where one only spells out the other's default.
func SamePrice(a, b Price) bool {
	sameWrite := math.Abs(a.write()-b.write()) <= rounding*a.write()
	return a.Input == b.Input && a.Output == b.Output && a.Cached == b.Cached && sameWrite
}

// A Split is some tokens, told apart as a price tells them.
// Input includes Cached and Written, and Written includes WrittenForHour.
type Split struct {
	Input          float64 `json:"input"`
	Cached         float64 `json:"cached,omitempty"`
	Written        float64 `json:"cache_write,omitempty"`
	WrittenForHour float64 `json:"hour_write,omitempty"`
	Output         float64 `json:"output"`
}

// SplitOf has a reply's counts. Whatever the server said, no part of it is below 0 or above its whole.
func SplitOf(r Reply, output float64) Split {
	s := Split{Input: r.Input, Output: output}
	s.Cached = max(0, min(r.Cached, s.Input))
	s.Written = max(0, min(r.Written, s.Input-s.Cached))
	s.WrittenForHour = max(0, min(r.WrittenForHour, s.Written))
	return s
}

// Plus adds two splits.
func (s Split) Plus(other Split) Split {
	return Split{
		Input:          s.Input + other.Input,
		Cached:         s.Cached + other.Cached,
		Written:        s.Written + other.Written,
		WrittenForHour: s.WrittenForHour + other.WrittenForHour,
		Output:         s.Output + other.Output,
	}
}

// Cost is what the tokens cost at a price.
func (s Split) Cost(p Price) float64 {
	brief := s.Written - s.WrittenForHour
	writes := (brief + s.WrittenForHour*hourOverWrite) * p.write() / 1e6
	return p.Cost(s.Input-s.Written, s.Cached, s.Output) + writes
}

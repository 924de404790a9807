package chat

// A Price is in dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	Cached float64 `json:"cached"`
}

// Cost is what so many tokens cost. input includes those that were cached.
func (p Price) Cost(input, cached, output float64) float64 {
	return ((input-cached)*p.Input + cached*p.Cached + output*p.Output) / 1e6
}

// Explains reports whether some split of the tokens into input and output would cost this much.
func (p Price) Explains(tokens, cost float64) bool {
	const rounding = 1e-9
	least := tokens * min(p.Input, p.Output, p.Cached) / 1e6
	most := tokens * max(p.Input, p.Output, p.Cached) / 1e6
	return cost >= least*(1-rounding) && cost <= most*(1+rounding)
}

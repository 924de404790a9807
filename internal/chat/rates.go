package chat

import "maps"

// Rates are all the prices of one arm: one flat price, or one under each model's name. The zero value is no price.
type Rates struct {
	Flat   *Price
	ByName map[string]Price
}

// RatesIn picks one arm's out of the flat prices and those by model that a run has kept, which are both by arm.
func RatesIn(flat map[string]Price, byModel map[string]map[string]Price, arm string) Rates {
	if price, found := flat[arm]; found {
		return Rates{Flat: &price}
	}
	return Rates{ByName: byModel[arm]}
}

// Set reports whether there is any price.
func (r Rates) Set() bool { return r.Flat != nil || len(r.ByName) > 0 }

// Same reports whether two rates charge alike.
func (r Rates) Same(other Rates) bool {
	if r.Flat != nil && other.Flat != nil {
		return SamePrice(*r.Flat, *other.Flat)
	}
	return r.Flat == other.Flat && maps.EqualFunc(r.ByName, other.ByName, SamePrice)
}

// Named returns each price under its model's name. A flat price takes the name that is given.
func (r Rates) Named(flat string) map[string]Price {
	if r.Flat != nil {
		return map[string]Price{flat: *r.Flat}
	}
	return r.ByName
}

// Range is the least and the most that a token of plain input or output costs, in dollars.
func (r Rates) Range() (least, most float64) {
	first := true
	for _, p := range r.Named("") {
		if first {
			least, first = p.Input, false
		}
		least = min(least, p.Input, p.Output)
		most = max(most, p.Input, p.Output)
	}
	return least / 1e6, most / 1e6
}

package plan

import (
	"maps"
	"reflect"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

// atTodaysPrice gives an arm from a revision the price that today's spec gives the same model.
// Otherwise a corrected price would make a candidate on that model look cheaper than the incumbent.
func (l loader) atTodaysPrice(then specs.Arm, today []specs.Arm) specs.Arm {
	old := arm.PricedModel(then)
	if old == nil {
		return l.atReportedPrice(then, today)
	}
	prices := arm.RatesOf(then).Named(old.Name)
	current, otherParams := todaysPrices(old, today)
	for name, price := range prices {
		other, found := otherParams[name]
		if _, corrected := current[name]; found && !corrected && !chat.SamePrice(price, other) {
			// Params such as a service tier may rightly change the price.
			revision{plan: l.Plan}.warn(then, "it keeps the price that it had at its ref, "+
				"as its params differ from today's; if that price was wrong, the arm's cost is wrong too")
			break
		}
	}
	if len(current) == 0 {
		return then
	}
	merged := map[string]specs.Price{}
	for _, some := range []map[string]chat.Price{prices, current} {
		for name, price := range some {
			merged[name] = specs.Price(price)
		}
	}
	m := *old
	if own, found := merged[m.Name]; found && len(merged) == 1 {
		m.Price, m.Prices = &own, nil
	} else {
		delete(merged, "")
		m.Price, m.Prices = nil, merged
	}
	return arm.WithPricedModel(then, &m)
}

// todaysPrices are those that today's arms give the models which an old one could ask for, by name.
// otherParams come from the arms whose params differ from its own.
func todaysPrices(old *specs.Model, today []specs.Arm) (current, otherParams map[string]chat.Price) {
	current, otherParams = map[string]chat.Price{}, map[string]chat.Price{}
	// The first arm's price counts, so it is copied last.
	for _, a := range slices.Backward(today) {
		m := arm.PricedModel(a)
		if m == nil || m.Care != nil || m.Endpoint != old.Endpoint || !slices.Equal(m.Launch, old.Launch) {
			continue
		}
		into := otherParams
		if reflect.DeepEqual(m.Params, old.Params) {
			into = current
		}
		prices := arm.RatesOf(a).Named(m.Name)
		// Behind a proxy, the command may choose its model, and may embed with another.
		if old.Through && (m.Prices != nil || old.Name == "" && old.Launch == nil) {
			maps.Copy(into, prices)
		} else if price, found := prices[old.Name]; found {
			into[old.Name] = price
		}
	}
	return current, otherParams
}

// atReportedPrice is for an arm that reports its own tokens. Which model it calls cannot be seen,
// so a new price may be a correction or another model's, and it takes today's only if it had none.
func (l loader) atReportedPrice(then specs.Arm, today []specs.Arm) specs.Arm {
	isItsOwn := func(a specs.Arm) bool { return a.Price != nil && a.Name == then.Name }
	isAlike := func(a specs.Arm) bool { return a.Price != nil && a.Kind == then.Kind && a.Value == then.Value }
	i := slices.IndexFunc(today, isItsOwn)
	if i < 0 {
		i = slices.IndexFunc(today, isAlike)
	}
	r := revision{plan: l.Plan}
	switch {
	case i < 0 || today[i].Kind != then.Kind:
	case then.Price == nil:
		then.Price = today[i].Price
		r.warn(then, "it had no price at its ref, so it uses today's price; if it called a different model, "+
			"its cost is wrong")
	case !arm.RatesOf(then).Same(arm.RatesOf(today[i])):
		r.warn(then, "it keeps the price that it had at its ref, which is not today's; if that price was wrong, "+
			"the arm's cost is wrong too. Commit the right price, and move the ref to that commit")
	}
	return then
}

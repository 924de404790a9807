package plan

import (
	"reflect"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

// atTodaysPrice gives an arm from a revision the price that today's spec gives the same model.
// Otherwise a corrected price would make a candidate on that model look cheaper than the incumbent.
func (l loader) atTodaysPrice(then specs.Arm, today []specs.Arm) specs.Arm {
	old := then.Model
	if old == nil {
		return then
	}
	sameName := func(a specs.Arm) bool {
		m := a.Model
		return m != nil && m.Price != nil && m.Care == nil &&
			m.Endpoint == old.Endpoint && m.Name == old.Name && slices.Equal(m.Launch, old.Launch)
	}
	sameModel := func(a specs.Arm) bool { return sameName(a) && reflect.DeepEqual(a.Model.Params, old.Params) }
	if i := slices.IndexFunc(today, sameModel); i >= 0 {
		then.Model = new(*old)
		then.Model.Price = today[i].Model.Price
		return then
	}
	// Params such as a service tier may rightly change the price.
	i := slices.IndexFunc(today, sameName)
	if i >= 0 && old.Price != nil && !chat.SamePrice(chat.Price(*old.Price), chat.Price(*today[i].Model.Price)) {
		revision{plan: l.Plan}.warn(then, "it keeps the price that it had at its ref, "+
			"as its params differ from today's; if that price was wrong, its cost is too")
	}
	return then
}

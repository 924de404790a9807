package budget

import (
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/provider"
)

// ofUser is what the simulated users of all scenes have yet to take. It has no calls if there are none.
func (f Forecast) ofUser() Outlay {
	o := Outlay{Payer: User, Basis: noFigure + ", so every conversation is assumed to use all its turns"}
	cells := 0
	for i := range f.Board.Cells {
		s := f.Board.Task(i).Scene
		if s.Conversation == nil || s.Conversation.Model == nil || !f.Board.MayPlay(i) || !f.willPlay(i) {
			continue
		}
		cells++
		o.Calls += s.Conversation.Turns
		// A budget in dollars needs a price for every model, so one that has none is kept.
		if o.model == nil || o.rates.Set() {
			o.model = s.Needs().User
			o.rates = provider.RatesOf(&o.model.Model)
		}
	}
	usage, where := new(f.Account.Usage(User)), thisRun
	if usage.Cells == 0 {
		usage, where = ledger.UsageOfUser(f.Ledger, f.Plan.Standard().ScenesHash())
	}
	if cells == 0 || usage == nil {
		return o
	}
	o.Calls = cells
	return o.like(*usage, "as in "+where)
}

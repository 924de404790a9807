package budget

import (
	"cmp"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// An agent behind a proxy may go on calling for ever, so the budget is also checked before each of its calls.

// Allow takes in what a cell has taken so far. It gives a [Shortfall] if the next call could cross the budget.
//
// A cell may pass the room that was reserved for it, and use that of others. To end it sooner would
// cost a redraw while there was still money to finish it.
func (r *Reservation) Allow(s cell.Spending) error {
	p, took := r.purse, AmountOf(s.Took)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drawn = p.drawn.minus(r.drawn).plus(took)
	r.drawn = took
	room := r.room.atLeast(took)
	p.reserved = p.reserved.minus(r.room).plus(room)
	r.room = room
	if s.Next == (chat.Usage{}) {
		return nil
	}
	err := p.limit.allows(r.payer, AmountOf(p.account.Spent()).plus(p.drawn).minus(took), s)
	p.stopped = cmp.Or(p.stopped, err)
	return err
}

// allows weighs one cell's spending together with all the rest.
func (l Limit) allows(payer Payer, rest Amount, s cell.Spending) error {
	if l.Tokens > 0 && s.NoTokens >= mostUncounted || l.USD > 0 && s.NoCost >= mostUncounted {
		return Shortfall{Payer: payer, Uncounted: true}
	}
	need := AmountOf(s.Took).plus(AmountOf(s.Next))
	if l.crossedBy(rest.plus(need)) {
		return Shortfall{Payer: payer, Need: need, Stopped: true}
	}
	return nil
}

// Left is the most that the cell may take, beside the room of the others in flight. What is not limited is unknown.
func (r *Reservation) Left() (left chat.Usage) {
	p := r.purse
	p.mu.Lock()
	defer p.mu.Unlock()
	others := AmountOf(p.account.Spent()).plus(p.reserved).minus(r.room)
	if p.limit.Tokens > 0 {
		left.Tokens = new(p.limit.Tokens - others.Tokens)
	}
	if p.limit.USD > 0 {
		left.Cost = new(p.limit.USD - others.USD)
	}
	return left
}

// Within is [Reservation.Allow] for a worker, which knows only what was left as its cell was ordered.
func Within(left chat.Usage) func(cell.Spending) error {
	// A limit of 0 would limit nothing.
	const least = 1e-12
	var limit Limit
	if left.Tokens != nil {
		limit.Tokens = max(*left.Tokens, least)
	}
	if left.Cost != nil {
		limit.USD = max(*left.Cost, least)
	}
	return func(s cell.Spending) error { return limit.allows(Payer{}, Amount{}, s) }
}

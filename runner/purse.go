package runner

import (
	"math"
	"sync"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

// An amount is tokens, then dollars.
type amount [2]float64

func amountOf(u chat.Usage) (a amount, known [2]bool) {
	for i, x := range []*float64{u.Tokens, u.Cost} {
		if known[i] = x != nil; known[i] {
			a[i] = *x
		}
	}
	return a, known
}

// A purse keeps a run under its budget. A cell starts only if there is room for
// it to take as much as the dearest of its arm so far, beside those in flight.
type purse struct {
	mu                sync.Mutex
	freed             sync.Cond
	limit, spent, out amount // a limit of 0 is none
	flying            int
	probing           bool    // the one in flight could take anything
	payers            []payer // the arms, then the judge
}

type payer struct {
	free      bool   // it was paid for elsewhere
	most      amount // for one cell
	longest   int    // the input, in bytes
	measured  bool
	uncounted int // answers that came without a figure, before any with one
}

// A shortfall is why nothing more may start.
type shortfall struct {
	payer     int
	uncounted bool
	need      amount // for the next cell
}

func (shortfall) Error() string { return "the budget is spent" }

func newPurse(budget specs.Budget, spent chat.Usage, payers int) *purse {
	p := &purse{limit: amount{budget.Tokens, budget.USD}, payers: make([]payer, payers)}
	p.freed.L = &p.mu
	p.spent, _ = amountOf(spent)
	return p
}

// learn takes in what one cell took, however it ended.
func (p *purse) learn(who, size int, u chat.Usage, answered bool) {
	took, known := amountOf(u)
	w := &p.payers[who]
	w.most = amount{max(w.most[0], took[0]), max(w.most[1], took[1])}
	if counted := (known[0] || p.limit[0] == 0) && (known[1] || p.limit[1] == 0); counted {
		w.measured, w.longest = true, max(w.longest, size)
	} else if answered {
		w.uncounted++
	}
}

func payNothing(chat.Usage, bool) {}

// reserve waits for room for one cell. An arm with no figure yet goes alone.
// pay must be called with what the cell took. A nil purse has no limit.
func (p *purse) reserve(who, size int) (pay func(u chat.Usage, answered bool), err error) {
	if p == nil || p.payers[who].free {
		return payNothing, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w := &p.payers[who]
	var need amount
	for ; ; p.freed.Wait() {
		// A longer input than any so far adds about a token for every three bytes.
		extra, fits := max(0, float64(size-w.longest))/3, true
		for i, limit := range p.limit {
			if need[i] = w.most[i]; w.most[0] > 0 {
				need[i] *= 1 + math.Floor(extra)/w.most[0]
			}
			fits = fits && (limit == 0 || p.spent[i]+p.out[i]+need[i] <= limit*(1+1e-9) && (w.measured || p.spent[i] < limit))
		}
		switch {
		case !w.measured && w.uncounted >= 3:
			return nil, shortfall{payer: who, uncounted: true}
		case fits && (w.measured && !p.probing || p.flying == 0):
			p.probing = !w.measured
			p.out, p.flying = amount{p.out[0] + need[0], p.out[1] + need[1]}, p.flying+1
			return func(u chat.Usage, answered bool) { p.pay(who, size, need, u, answered) }, nil
		case p.flying == 0:
			return nil, shortfall{payer: who, need: need}
		}
	}
}

func (p *purse) pay(who, size int, reserved amount, u chat.Usage, answered bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.freed.Broadcast()
	took, known := amountOf(u)
	for i := range took {
		if !known[i] && answered {
			took[i] = reserved[i]
		}
		p.spent[i], p.out[i] = p.spent[i]+took[i], p.out[i]-reserved[i]
	}
	p.flying--
	p.learn(who, size, u, answered)
}

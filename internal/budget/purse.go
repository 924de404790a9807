package budget

import (
	"math"
	"sync"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
)

const (
	// mostUncounted is how many answers may lack a figure before a payer is taken never to give one.
	mostUncounted = 3
	// bytesForAToken is low, so that a long input is not underrated.
	bytesForAToken = 3
)

// A Purse keeps a run under its budget. A cell starts only if there is room for it to
// take as much as the dearest of its payer's so far, beside those in flight.
// It is safe for concurrent use. A nil Purse limits nothing.
type Purse struct {
	limit Limit

	mu       sync.Mutex
	freed    sync.Cond
	account  *Account
	payers   map[Payer]*history
	reserved Amount // for the cells in flight
	drawn    Amount // what they are known to have taken so far
	inFlight int
	// probing is set while the one cell in flight is its payer's first, and could take anything.
	probing bool
	// stopped is why a cell was ended before its next call, or nil. No other starts after that.
	stopped error
}

// A history is what a payer's cells have shown of their cost.
type history struct {
	dearest   Amount
	longest   int // input, in bytes
	measured  bool
	uncounted int // answers that came without a figure
}

// A Shortfall is why no more cells may start.
type Shortfall struct {
	Payer Payer
	// Uncounted is set when the payer's answers do not say what they took.
	Uncounted bool
	Need      Amount // for the next cell
	// Stopped is set when a cell was ended before one more call. Need is then what it would have taken with that.
	Stopped bool
}

func (Shortfall) Error() string { return "the budget is spent" }

// NewPurse returns a purse that charges to an account, which is then the purse's alone.
func NewPurse(limit Limit, account *Account) *Purse {
	p := &Purse{limit: limit, account: account, payers: map[Payer]*history{}}
	p.freed.L = &p.mu
	return p
}

// Open returns the purse of a run, which has learnt from the cells that are on its board.
// It is nil if the spec has no budget.
func Open(p *plan.Plan, b *board.Board, account *Account) (*Purse, error) {
	limit := Limit(p.Spec.Budget)
	if !limit.Set() {
		return nil, nil
	}
	purse := NewPurse(limit, account)
	for _, i := range b.Where(board.IsPlayed) {
		play, _, err := b.Stored(i)
		if err != nil {
			return nil, err
		}
		arm, task := p.Arms[b.ArmOf(i)], b.Task(i)
		rates := arm.Rates()
		switch {
		case !rates.Set() || play.Cost != nil || play.Receipt.Reused():
		case play.Through != nil:
			// Some call has no price, so the rest is charged but is no measure of what a cell costs.
			known, _ := play.Through.Cost(rates.Flat, rates.ByName)
			account.Charge(Arm(arm.Name), chat.Usage{Cost: &known})
		case play.Tokens != nil:
			// The split into input and output is not kept, so every token takes the higher price.
			_, most := rates.Range()
			play.Cost = new(*play.Tokens * most)
			account.Charge(Arm(arm.Name), chat.Usage{Cost: play.Cost})
		}
		purse.learn(Arm(arm.Name), task.Case.Size(), play.Usage, play.Status == cell.Done)
		if user := cell.UserOf(&play); user != nil {
			purse.learn(User, 0, user.Usage, user.Calls > 0)
		}
		subjects, err := board.Subjects(b, i, play)
		if err != nil {
			return nil, err
		}
		for _, s := range subjects {
			for _, blank := range s.Blanks() {
				took := board.Labels(b)(blank).Usage
				purse.learn(Judge, SizeOf(judge.Blind{}.Item(s, blank).Fields), took, limit.counts(took))
			}
		}
	}
	for _, h := range purse.payers {
		// Its server may have been mended since, which only one more answer can show.
		h.uncounted = min(h.uncounted, mostUncounted-1)
	}
	return purse, nil
}

// SizeOf is the bytes that a judge is shown. An image counts as a text of as many tokens.
func SizeOf(fields []scene.Field) (bytes int) {
	for _, f := range fields {
		bytes += len(f.Text) + len(f.Images())*cell.ImageSize
	}
	return bytes
}

func (p *Purse) historyOf(payer Payer) *history {
	if p.payers[payer] == nil {
		p.payers[payer] = &history{}
	}
	return p.payers[payer]
}

// learn takes in what one cell took. One that gave no answer may have ended
// at once, so it can raise what a cell is expected to take but does not measure it.
func (p *Purse) learn(payer Payer, size int, took chat.Usage, answered bool) {
	h := p.historyOf(payer)
	h.dearest = h.dearest.atLeast(AmountOf(took))
	switch {
	case !answered:
	case p.limit.counts(took):
		h.measured = true
		h.longest = max(h.longest, size)
	default:
		h.uncounted++
	}
}

func (h *history) givesNoFigure() bool { return !h.measured && h.uncounted >= mostUncounted }

// need is the room that a cell must have. An input longer than any so far needs more.
func (h *history) need(size int) Amount {
	if h.dearest.Tokens == 0 || !h.measured {
		return h.dearest
	}
	extraTokens := math.Floor(max(0, float64(size-h.longest)) / bytesForAToken)
	return h.dearest.times(1 + extraTokens/h.dearest.Tokens)
}

// A Reservation is room for one cell. It must be paid.
type Reservation struct {
	purse *Purse
	payer Payer
	size  int
	room  Amount
	drawn Amount
}

// Reserve waits for room for one cell, whose input has so many bytes. A payer
// with no figure yet goes alone. An error is a [Shortfall].
func (p *Purse) Reserve(payer Payer, size int) (Reservation, error) {
	if p == nil {
		return Reservation{}, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.historyOf(payer)
	for {
		if p.stopped != nil {
			return Reservation{}, p.stopped
		}
		if h.givesNoFigure() {
			return Reservation{}, Shortfall{Payer: payer, Uncounted: true}
		}
		need := h.need(size)
		// An arm's cell also pays for the user who talks to it.
		if user := p.historyOf(User); payer != Judge {
			if user.givesNoFigure() {
				return Reservation{}, Shortfall{Payer: User, Uncounted: true}
			}
			need = need.plus(user.dearest)
		}
		spent := AmountOf(p.account.Spent())
		fits := !p.limit.crossedBy(spent.plus(p.reserved).plus(need)) && (h.measured || !p.limit.reachedBy(spent))
		alone := p.inFlight == 0
		if fits && (alone || h.measured && !p.probing) {
			p.probing = !h.measured
			p.reserved = p.reserved.plus(need)
			p.inFlight++
			return Reservation{purse: p, payer: payer, size: size, room: need}, nil
		}
		if alone {
			return Reservation{}, Shortfall{Payer: payer, Need: need}
		}
		p.freed.Wait()
	}
}

// PayUser charges what the cell's simulated user took. It comes before [Reservation.Pay].
func (r *Reservation) PayUser(user *cell.UserCalls) {
	p := r.purse
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.account.Charge(User, user.Usage)
	p.learn(User, 0, user.Usage, user.Calls > 0)
}

// Pay charges what the cell took. An answer that lacks a figure is charged what was reserved for it.
func (r *Reservation) Pay(took chat.Usage, answered bool) {
	p := r.purse
	if p == nil {
		return
	}
	charged := took
	if answered && took.Tokens == nil {
		charged.Tokens = &r.room.Tokens
	}
	if answered && took.Cost == nil {
		charged.Cost = &r.room.USD
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.account.Charge(r.payer, charged)
	p.reserved = p.reserved.minus(r.room)
	p.drawn = p.drawn.minus(r.drawn)
	p.inFlight--
	p.learn(r.payer, r.size, took, answered)
	p.freed.Broadcast()
}

// Spent is what has been charged so far.
func (p *Purse) Spent() Amount {
	p.mu.Lock()
	defer p.mu.Unlock()
	return AmountOf(p.account.Spent())
}

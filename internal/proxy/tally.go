package proxy

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// A model is what a call is counted under.
type model struct {
	name   string
	embeds bool
}

// A tally sums what one cell's calls took. It lies behind the harness, so that no part can hide a call from it.
type tally struct {
	rates chat.Rates

	mu       sync.Mutex
	uses     []cell.ModelUse
	spending cell.Spending
	dearest  struct{ tokens, cost float64 }
	underWay int
	// broken counts the calls that failed after the model may have started. Each is taken to be as dear as any.
	broken int
	// asked is set once the server has been asked anything, and answered once a model has replied.
	asked, answered bool
	retries         int
	truncated       bool
	adjusted        []string
	wanted          []string
	firstToken      *float64
}

// want notes a model that the command asked for, and that the name in through stands in for.
func (t *tally) want(name string) {
	const most = 20
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.wanted) < most {
		t.wanted = text.AppendNew(t.wanted, text.Head(name, 100))
	}
}

// begin asks whether the budget has room for one more call, as dear as any so far. Unless it fails, call end.
func (t *tally) begin(allow func(cell.Spending) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if allow != nil {
		spending, calls := t.spending, float64(t.underWay+t.broken+1)
		spending.Next = chat.Usage{Tokens: new(calls * t.dearest.tokens), Cost: new(calls * t.dearest.cost)}
		if err := allow(spending); err != nil {
			return err
		}
	}
	t.underWay++
	t.asked = true
	return nil
}

// end counts a call. use is nil for one that is free.
func (t *tally) end(use *model, reply chat.Reply, err error, allow func(cell.Spending) error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.underWay--
	t.retries += reply.Retries
	_, unsent := errors.AsType[chat.Unsent](err)
	// A call that was ended while the model wrote will be paid for, and never says how much.
	cut := !unsent && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled))
	if loss, lost := errors.AsType[*chat.Loss](err); lost && !loss.Free {
		t.broken++
	}
	if use == nil || err != nil && !cut || reply.Finish == chat.Overflowed {
		return
	}
	t.add(*use, reply)
	if allow != nil {
		_ = allow(t.spending) // other cells must know what was taken; this one is stopped at its next call
	}
	if cut || use.embeds {
		return
	}
	if !t.answered {
		t.answered, t.firstToken = true, reply.FirstToken
	}
	t.truncated = t.truncated || reply.Finish == chat.CutOff
	t.adjusted = text.AppendNew(t.adjusted, reply.Adjusted...)
}

func (t *tally) add(m model, reply chat.Reply) {
	one := cell.ModelUse{Asked: m.name, Served: reply.Served, Embeds: m.embeds, Calls: 1, Uncounted: 1}
	took := reply.Usage
	if took.Tokens != nil && reply.Input > 0 {
		one.Uncounted = 0
		one.Tokens = chat.SplitOf(reply, *took.Tokens-reply.Input)
	}
	if t.rates.Set() {
		alone := cell.Through{Models: []cell.ModelUse{one}}
		took.Cost = alone.PlayCost(cell.Done, t.rates.Flat, t.rates.ByName)
	}
	t.spending.Took = t.spending.Took.Plus(took)
	if took.Tokens == nil {
		t.spending.NoTokens++
	} else {
		t.dearest.tokens = max(t.dearest.tokens, *took.Tokens)
	}
	if took.Cost == nil {
		t.spending.NoCost++
	} else {
		t.dearest.cost = max(t.dearest.cost, *took.Cost)
	}
	t.uses = cell.AddUse(t.uses, one)
}

// enter puts the sums on a play. It is for a session that has closed.
//
// With one call's figure unknown, the sum of the rest would score as cheap, so a play that is scored has none.
// Any other keeps the sum, which was spent.
func (t *tally) enter(play *cell.Play, scored bool) {
	play.Through.Models = t.uses
	play.Through.Wanted = t.wanted
	play.Usage = t.spending.Took
	if scored && t.spending.NoTokens > 0 {
		play.Tokens = nil
	}
	if scored && t.spending.NoCost > 0 {
		play.Cost = nil
	}
	var all chat.Split
	for _, use := range t.uses {
		all = all.Plus(use.Tokens)
		if !use.Embeds {
			play.Served = cmp.Or(play.Served, use.Served)
		}
	}
	cell.SetInput(play, all)
	play.Retries, play.Truncated = t.retries, t.truncated
	play.Adjusted, play.FirstToken = t.adjusted, t.firstToken
}

package results

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
)

// Spent is what is known of all that the run has paid for, lost cells and labels too.
func (j *Journal) Spent() Expense {
	spent := j.accounts.spent
	for _, arm := range slices.Sorted(maps.Keys(j.accounts.byArm)) {
		spent.cost.add(j.Prices.correction(arm, &j.accounts.byArm[arm].repriceable))
	}
	return spent.expense()
}

// Usage is what each arm took, over every play that the journal ever held.
// A recorded play counts if it is done, though this run did not pay for it. A reused one does not.
func (j *Journal) Usage() map[string]Usage {
	byArm := make(map[string]Usage, len(j.accounts.byArm))
	for name, arm := range j.accounts.byArm {
		cost := arm.cost
		cost.add(j.Prices.correction(name, &arm.repriceable))
		byArm[name] = Usage{
			Cells:      arm.done,
			Unfinished: arm.unfinished,
			Calls:      arm.calls,
			Tokens:     arm.tokens.value(),
			Cost:       cost.value(),
		}
	}
	return byArm
}

// AddSpent notes what a play took that is not kept, such as one that was interrupted.
// It does nothing if the play took nothing.
func (j *Journal) AddSpent(play Play) error {
	if !paidFor(&play) {
		return nil
	}
	s := spending{Arm: play.Arm, Calls: cell.Calls(&play), Tokens: play.Tokens, Cost: play.Cost}
	return j.Add(entryOf(line{Spent: []spending{s}}))
}

// A total is a sum that is unknown until something is added to it.
type total struct {
	sum   float64
	known bool
}

func (t *total) add(x *float64) {
	if x != nil {
		t.sum += *x
		t.known = true
	}
}

func (t total) value() *float64 {
	if !t.known {
		return nil
	}
	return new(t.sum)
}

// An amount sums expenses without allocating, as a journal may hold millions.
type amount struct{ tokens, cost total }

func (a *amount) add(u Expense) {
	a.tokens.add(u.Tokens)
	a.cost.add(u.Cost)
}

func (a *amount) expense() Expense {
	return Expense{Tokens: a.tokens.value(), Cost: a.cost.value()}
}

// An account is what one arm's plays took.
type account struct {
	amount
	repriceable             repriceable
	done, unfinished, calls int
}

// accounts sum up what a run's plays and labels took.
type accounts struct {
	byArm map[string]*account
	spent amount // by this run, so without recorded plays
}

func (a *accounts) of(arm string) *account {
	if a.byArm == nil {
		a.byArm = map[string]*account{}
	}
	found := a.byArm[arm]
	if found == nil {
		found = &account{}
		a.byArm[strings.Clone(arm)] = found // The name may lie in a buffer that is reused.
	}
	return found
}

// addPlay counts a play. done says whether it is now its cell's done play.
func (a *accounts) addPlay(play *Play, done bool) {
	if play.Receipt.Reused() {
		a.of(play.Arm).add(nothingOf(play.Usage))
		return
	}
	if !play.Recorded {
		a.spent.add(play.Usage)
	}
	if !done && !paidFor(play) {
		return
	}
	arm := a.of(play.Arm)
	arm.add(play.Usage)
	arm.repriceable.add(play)
	arm.calls += cell.Calls(play)
	if done {
		arm.done++
	} else {
		arm.unfinished++
	}
}

// nothingOf is 0 in each figure that an expense has. What was reused is known to have cost this run nothing.
func nothingOf(e Expense) (nothing Expense) {
	if e.Tokens != nil {
		nothing.Tokens = new(0.0)
	}
	if e.Cost != nil {
		nothing.Cost = new(0.0)
	}
	return nothing
}

// addSpending counts plays that the journal does not keep.
func (a *accounts) addSpending(s spending) {
	took := Expense{Tokens: s.Tokens, Cost: s.Cost}
	a.spent.add(took)
	arm := a.of(s.Arm)
	arm.add(took)
	arm.calls += s.Calls
	arm.unfinished += max(s.Plays, 1)
}

// doubt counts a done play as done no longer.
func (a *accounts) doubt(arm string, paid bool) {
	found := a.of(arm)
	found.done--
	if paid {
		found.unfinished++
	}
}

// unfinished lists what each arm has spent, for a journal with no done cell.
func (a *accounts) unfinished() []spending {
	var all []spending
	for _, name := range slices.Sorted(maps.Keys(a.byArm)) {
		arm := a.byArm[name]
		all = append(all, spending{
			Arm:    name,
			Plays:  arm.unfinished,
			Calls:  arm.calls,
			Tokens: arm.tokens.value(),
			Cost:   arm.cost.value(),
		})
	}
	return all
}

// paidFor reports whether a play took tokens or money from this run.
func paidFor(play *Play) bool {
	tookTokens := play.Tokens != nil && *play.Tokens > 0
	tookMoney := play.Cost != nil && *play.Cost > 0
	return !play.Recorded && (tookTokens || tookMoney)
}

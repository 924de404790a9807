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
		byArm[name] = arm.usage(cost)
	}
	return byArm
}

// UserUsage is [Journal.Usage] for the simulated users of all scenes together.
func UserUsage(j *Journal) Usage { return j.accounts.user.usage(j.accounts.user.cost) }

// AddSpent notes what a play took that is not kept, such as one that was interrupted.
// It does nothing if the play took nothing.
func (j *Journal) AddSpent(play Play) error {
	var spent []spending
	if paidFor(&play) {
		spent = append(spent, spending{Arm: play.Arm, Calls: cell.Calls(&play), Tokens: play.Tokens, Cost: play.Cost})
	}
	if user := paidUserOf(&play); user != nil {
		spent = append(spent, spending{OfUser: true, Calls: user.Calls, Tokens: user.Tokens, Cost: user.Cost})
	}
	if spent == nil {
		return nil
	}
	return j.Add(entryOf(line{Spent: spent}))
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

// An account is what one arm took in its plays, or the simulated user in all.
type account struct {
	amount
	repriceable             repriceable
	done, unfinished, calls int
}

func (a *account) usage(cost total) Usage {
	return Usage{Cells: a.done, Unfinished: a.unfinished, Calls: a.calls, Tokens: a.tokens.value(), Cost: cost.value()}
}

func (a *account) count(calls int, done bool) {
	a.calls += calls
	if done {
		a.done++
	} else {
		a.unfinished++
	}
}

// asSpending is for an account with no done play.
func (a *account) asSpending() spending {
	return spending{Plays: a.unfinished, Calls: a.calls, Tokens: a.tokens.value(), Cost: a.cost.value()}
}

// accounts sum up what a run's plays and labels took.
type accounts struct {
	byArm map[string]*account
	user  account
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
	if user := paidUserOf(play); user != nil {
		a.spent.add(user.Usage)
		a.user.add(user.Usage)
		a.user.count(user.Calls, done)
	}
	if !done && !paidFor(play) {
		return
	}
	arm := a.of(play.Arm)
	arm.add(play.Usage)
	arm.repriceable.add(play)
	arm.count(cell.Calls(play), done)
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
	payer := &a.user
	if !s.OfUser {
		payer = a.of(s.Arm)
	}
	payer.add(took)
	payer.calls += s.Calls
	payer.unfinished += max(s.Plays, 1)
}

// doubt counts a done play as done no longer.
func (a *accounts) doubt(arm string, paid bool) {
	found := a.of(arm)
	found.done--
	if paid {
		found.unfinished++
	}
}

// unfinished lists what each arm and the user have spent, for a journal with no done cell.
func (a *accounts) unfinished() []spending {
	var all []spending
	for _, name := range slices.Sorted(maps.Keys(a.byArm)) {
		s := a.byArm[name].asSpending()
		s.Arm = name
		all = append(all, s)
	}
	if a.user.calls > 0 {
		s := a.user.asSpending()
		s.OfUser = true
		all = append(all, s)
	}
	return all
}

// paidUserOf returns the calls that this run made to a play's simulated user, or nil if it made none.
func paidUserOf(play *Play) *UserCalls {
	user := cell.UserOf(play)
	if user == nil || user.Calls == 0 || play.Recorded || play.Receipt.Reused() {
		return nil
	}
	return user
}

// paidFor reports whether a play took tokens or money from this run.
func paidFor(play *Play) bool {
	tookTokens := play.Tokens != nil && *play.Tokens > 0
	tookMoney := play.Cost != nil && *play.Cost > 0
	return !play.Recorded && (tookTokens || tookMoney)
}

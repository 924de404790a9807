// Package budget keeps the one account of what was spent, and keeps spending under the spec's budget.
//
// A record's cost, a forecast, a run's budget and a search's budget all read an
// [Account]. It counts every play that took something, however that play ended.
package budget

import (
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
)

// A Payer is someone whose calls cost something.
type Payer struct {
	Name string
	// role keeps an arm apart from another payer of the same name.
	role string
}

// Arm is the payer of an arm's cells.
func Arm(name string) Payer { return Payer{Name: name, role: "arm"} }

// Run is the payer of one whole run, in the account of a search.
func Run(name string) Payer { return Payer{Name: name, role: "run"} }

// The payers that are not arms.
var (
	Judge    = Payer{Name: "the judge"}
	User     = Payer{Name: "the simulated user"}
	Proposer = Payer{Name: "the proposer"}
	Ceremony = Payer{Name: "the ceremonies"}
)

// An Account is what each payer has taken. The zero value is an empty one.
type Account struct {
	// A list, unlike a map, is added up in the same order every time.
	entries []entry
}

type entry struct {
	payer Payer
	usage results.Usage
	// paidElsewhere is set for a recorded arm, whose calls no budget counts.
	paidElsewhere bool
}

// Of returns the account of a run, from its journal.
func Of(p *plan.Plan, journal *results.Journal) *Account {
	a := &Account{}
	byArm := journal.Usage()
	for _, arm := range p.Arms {
		a.entries = append(a.entries, entry{Arm(arm.Name), byArm[arm.Name], arm.Traits().Recorded})
	}
	// An arm may have been renamed since a try that was paid for and finished no cell.
	for _, name := range slices.Sorted(maps.Keys(byArm)) {
		if a.find(Arm(name)) == nil {
			a.entries = append(a.entries, entry{payer: Arm(name), usage: byArm[name]})
		}
	}
	if user := results.UserUsage(journal); user.Calls > 0 {
		a.entries = append(a.entries, entry{payer: User, usage: user})
	}
	if p.Judge == nil {
		return a
	}
	if j := journal.Judging(p.Judge.Hash); j.Calls > 0 || j.Cost != nil {
		a.entries = append(a.entries, entry{payer: Judge, usage: ledger.UsageOfJudge(j)})
	}
	return a
}

func (a *Account) find(payer Payer) *entry {
	for i := range a.entries {
		if a.entries[i].payer == payer {
			return &a.entries[i]
		}
	}
	return nil
}

// Charge adds tokens and dollars to what a payer has taken.
func (a *Account) Charge(payer Payer, took chat.Usage) {
	if a.find(payer) == nil {
		a.entries = append(a.entries, entry{payer: payer})
	}
	e := a.find(payer)
	sum := took.Plus(spending(e.usage))
	e.usage.Tokens, e.usage.Cost = sum.Tokens, sum.Cost
}

// Usage is what one payer has taken. For the judge, Cells counts labels.
func (a *Account) Usage(payer Payer) results.Usage {
	if e := a.find(payer); e != nil {
		return e.usage
	}
	return results.Usage{}
}

// Spent is all that is known to count against a budget.
func (a *Account) Spent() (sum chat.Usage) {
	for _, e := range a.entries {
		if !e.paidElsewhere {
			sum = sum.Plus(spending(e.usage))
		}
	}
	return sum
}

// Cost is the dollars of every payer together. It is nil if any one's are
// unknown, since the sum of the rest would look cheap.
func (a *Account) Cost() *float64 {
	var sum float64
	for _, e := range a.entries {
		if e.usage.Cost == nil {
			return nil
		}
		sum += *e.usage.Cost
	}
	return &sum
}

func spending(u results.Usage) chat.Usage { return chat.Usage{Tokens: u.Tokens, Cost: u.Cost} }

// Package distill drafts a skill from the failures of a run, or from what mine found.
//
// Start with [Run]. A model takes three roles, each in a context of its own, and code checks all that they quote.
// What a role is shown counts as seen, so only a gate on other cases can say that the skill helps.
package distill

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Options are what the user asked for, as typed.
type Options struct {
	From     string // a run, or mine's folder
	Spec     string
	Out      string
	Arm      string // whose failures are read; empty for the incumbent
	Name     string // of the skill; empty for the finder's
	Expires  string // empty for 90 days from now
	Failures int    // the most that the finder is shown
	DryRun   bool
	Note     func(string)
}

// An Outcome is how a distillation ended. docs/distill.md explains each field.
type Outcome struct {
	// Verdict is empty after a dry run that found no hold, which has a Forecast.
	Verdict verdict.Verdict `json:"verdict,omitempty"`
	Reason  string          `json:"reason"`
	Next    string          `json:"next"`
	Stamps  []string        `json:"stamps"`

	Skill    string     `json:"skill,omitempty"`    // its folder
	Evidence string     `json:"evidence,omitempty"` // the file beside it
	Lessons  []*Lesson  `json:"lessons"`
	Sources  []*Source  `json:"sources"`
	Seen     *Seen      `json:"seen,omitempty"`
	Spent    chat.Usage `json:"spent"`
	Forecast *Forecast  `json:"forecast,omitempty"`
}

// A Forecast is the most that a distillation is likely to take.
type Forecast struct {
	Calls int `json:"calls"`
	chat.Usage
}

// A distillation is one that is under way.
type distillation struct {
	opt      Options
	spec     *specs.Spec
	expires  time.Time
	proposer proposer.Proposer
	spending proposer.Spending
	material *material
	// ledgers are those in which what is shown becomes seen.
	ledgers []*ledger.Ledger
	outcome *Outcome
}

// Run drafts a skill. A hold is an outcome and no error.
func Run(ctx context.Context, opt Options) (*Outcome, error) {
	o := &Outcome{Stamps: []string{}, Lessons: []*Lesson{}, Sources: []*Source{}}
	d := &distillation{opt: opt, outcome: o}
	err := d.run(ctx)
	o.Spent = d.spending.Account.Spent()
	if h, held := errors.AsType[*verdict.Hold](err); held && ctx.Err() == nil {
		o.Verdict, o.Reason, o.Next = h.Verdict, h.Reason, h.Next
		// No role has checked them.
		o.Lessons = []*Lesson{}
		return o, nil
	}
	return o, err
}

func (d *distillation) run(ctx context.Context) (err error) {
	d.expires, err = checkOptions(d.opt, time.Now())
	if err != nil {
		return err
	}
	if err := d.load(); err != nil {
		return err
	}
	if len(d.material.failures) == 0 {
		d.outcome.Verdict = verdict.NoDurableResult
		d.outcome.Reason = d.material.name + " has no failure to learn from, so no call was made"
		d.outcome.Next = d.material.wayToFailures
		return nil
	}
	forecast, err := d.forecast()
	if err != nil {
		return err
	}
	if d.opt.DryRun {
		d.outcome.Forecast = forecast
		d.outcome.Sources = d.material.all()
		d.outcome.Seen = d.material.countSeen(d.outcome.Sources)
		return nil
	}
	defer d.proposer.Pool.Close()
	draft, err := d.takeRoles(ctx)
	if err != nil {
		return err
	}
	if len(draft.kept()) > 0 {
		return d.write(draft)
	}
	d.outcome.Verdict = verdict.NoDurableResult
	d.outcome.Reason = draft.whyNothing() + ", so no skill was written"
	d.outcome.Next = "keep the incumbent. To try again, name another proposer, or show it more with --failures"
	if draft.cutOff {
		d.outcome.Next = "raise the proposer's " + d.proposer.LimitParam() + ", and run the same command again"
	}
	return nil
}

// load reads no arm of the spec, since one may already name the skill that is to be written.
func (d *distillation) load() (err error) {
	d.spec, err = specs.Load(d.opt.Spec)
	if err != nil {
		return err
	}
	if d.spec.Improve == nil {
		return fault.At(text.Path(d.spec.Path), "has no improve.proposer, which is the model that distills").
			Hint(`add improve: proposer: {endpoint: "...", name: "..."}`)
	}
	d.proposer, err = proposer.Load(d.spec, (&plan.Plan{Spec: d.spec}).Keys(), d.opt.Note)
	if err != nil {
		return err
	}
	d.spending = proposer.Spending{Limit: budget.Limit(d.spec.Budget), Work: "distillation", Again: again}
	d.material, err = gather(d.opt, d.spec, d.proposer)
	if err != nil {
		return err
	}
	if d.material.simulated || d.proposer.Simulated() {
		d.outcome.Stamps = stamp.Add(d.outcome.Stamps, stamp.Simulated)
	}
	return d.openLedgers()
}

// openLedgers takes the spec's workshop's, and the run's. Where nothing is real, it takes only the rehearsal's.
func (d *distillation) openLedgers() error {
	specDir := filepath.Dir(d.spec.Path)
	shop := workshop.Find(specDir)
	if err := ledger.Stray(shop, specDir); err != nil {
		return err
	}
	var dirs []string
	if !d.material.simulated || !d.proposer.Simulated() {
		dirs = append(dirs, filepath.Join(shop, workshop.Ledger))
	}
	for _, dir := range text.AppendNew(dirs, d.material.ledgers...) {
		l, err := ledger.Read(dir)
		if err != nil {
			return err
		}
		d.ledgers = append(d.ledgers, l)
	}
	return nil
}

// forecast holds a distillation that could run out of budget between its roles, since none is kept.
func (d *distillation) forecast() (*Forecast, error) {
	f := &Forecast{Calls: len(roles)}
	var account budget.Account
	for _, r := range roles {
		account.Charge(budget.Proposer, proposer.Estimate(d.proposer, r.prompt(r.shown(d.material), nil)))
	}
	f.Usage = account.Spent()
	if err := d.spending.Afford(d.proposer, ""); err != nil {
		return nil, err
	}
	if _, err := d.spending.LeftAfter(f.Usage); err != nil {
		return nil, d.spending.OutOfBudget("\nits " + f.String())
	}
	return f, d.proposer.Ready()
}

// String says what the calls may take.
func (f *Forecast) String() string {
	words := fmt.Sprintf("%s may take about %.0f tokens", text.Count(f.Calls, "call"), *f.Tokens)
	if f.Cost != nil {
		words += " and $" + text.Number(*f.Cost)
	}
	return words
}

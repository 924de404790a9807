// Package improve searches for a better incumbent on development scenes, and
// leaves it to the frozen gate, on the holdout, to say whether it found one.
//
// The ledger is its only memory: a search resumes by going through the same rounds again.
// Every arm that it plays is an ordinary run of package runner.
package improve

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// An Outcome is how a search ended.
type Outcome struct {
	Verdict verdict.Verdict `json:"verdict"`
	Reason  string          `json:"reason"`
	Next    string          `json:"next"`
	Stamps  []string        `json:"stamps"`
	Search  *ledger.Search  `json:"search"` // nil if it was held in its rounds
	Record  *results.Record `json:"record"` // of the finalists' run, if there were any
	Result  *runner.Result  `json:"-"`
}

// A search is one that is under way.
type search struct {
	*terms
	ledger   *ledger.Ledger
	spending proposer.Spending
	entrants []*entrant // by round; the incumbent is 0
	stamps   []string   // of the development runs
}

// Search runs, resumes or repeats the search of the spec at path. A hold is an outcome and no error.
func Search(ctx context.Context, path string, opt runner.Options) (*Outcome, error) {
	o, err := run(ctx, path, opt)
	if h, held := errors.AsType[*verdict.Hold](err); held && ctx.Err() == nil {
		return &Outcome{Verdict: h.Verdict, Reason: h.Reason, Next: h.Next, Stamps: []string{}}, nil
	}
	return o, err
}

func run(ctx context.Context, path string, opt runner.Options) (*Outcome, error) {
	t, err := readTerms(ctx, path, opt)
	if err != nil {
		return nil, err
	}
	lock, err := lockSearch(t)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	s := &search{terms: t, stamps: []string{}}
	s.spending = proposer.Spending{
		Limit: budget.Limit(t.spec.Budget), Work: "search", Again: "the same command resumes",
	}
	s.ledger, err = ledger.Read(t.dev.Ledger)
	if err != nil {
		return nil, err
	}
	ended := s.ledger.Searched(t.id)
	if !roundsRemain(t, ended) {
		return s.playFinalists(ctx, ended)
	}
	if _, err := t.gateIsOpen(ctx); err != nil {
		return nil, err
	}
	ended, err = s.playRounds(ctx)
	if err != nil {
		return nil, err
	}
	return s.playFinalists(ctx, ended)
}

func lockSearch(t *terms) (*flock.Flock, error) {
	if err := t.dev.MakeRuns(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(t.dev.Runs, "."+t.id+".lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, disk.Unwritable(lock.Path(), err)
	}
	if !locked {
		return nil, fault.At(text.Path(t.spec.Path), "another masterwork is running this search").
			Hint("wait for it to end, or stop it; the same command then resumes")
	}
	return lock, nil
}

// roundsRemain is true of a search that has not ended, and of one that found nothing and has been given more rounds.
func roundsRemain(t *terms, ended *ledger.Search) bool {
	if ended == nil {
		return true
	}
	played := len(ended.Arms) - 1
	flawless := strings.HasSuffix(ended.Stopped, errFlawless.Error())
	return len(ended.Finalists) == 0 && played < t.spec.Improve.Rounds && !flawless
}

// playRounds plays the incumbent and each proposal, and records how that ended.
func (s *search) playRounds(ctx context.Context) (*ledger.Search, error) {
	if err := s.enter(ctx, &ledger.Proposal{Arm: s.dev.Arms[0].Hash}); err != nil {
		return nil, err
	}
	warnings, err := s.unloadedBodies()
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		s.opt.Note("warning: " + warning)
	}
	for round := 1; round <= s.spec.Improve.Rounds; round++ {
		p, err := s.proposal(ctx, round)
		if errors.Is(err, errFlawless) {
			return s.endRounds(fmt.Sprintf("before round %d, as %v", round, err))
		}
		if err != nil {
			return nil, err
		}
		if err := s.enter(ctx, p); err != nil {
			return nil, err
		}
	}
	return s.endRounds("after its " + text.Count(s.spec.Improve.Rounds, "round"))
}

func (s *search) endRounds(stopped string) (*ledger.Search, error) {
	// Other runs may have spent attempts while the rounds were played.
	if err := s.ledger.Refresh(); err != nil {
		return nil, err
	}
	warnings, err := s.unloadedBodies()
	if err != nil {
		return nil, err
	}
	spent, _ := s.ledger.Spent(s.lock, "")
	ended := &ledger.Search{
		ID:        s.id,
		Name:      s.name,
		Spec:      disk.Rel(s.dev.Workshop, s.spec.Path),
		Question:  s.spec.Purpose.Question,
		Stopped:   stopped,
		Warnings:  warnings,
		Finalists: append([]int{}, s.choose(s.attempts-spent)...),
		Stamps:    s.stamps,
		Spent:     s.spending.Account.Spent(),
	}
	for _, a := range s.axes {
		ended.Axes = append(ended.Axes, a.Name)
	}
	for _, e := range s.entrants {
		ended.Arms = append(ended.Arms, e.Entrant)
	}
	return ended, s.ledger.AddSearch(ended)
}

// playFinalists puts them before the gate, on the holdout, as any candidates are.
func (s *search) playFinalists(ctx context.Context, ended *ledger.Search) (*Outcome, error) {
	if len(ended.Finalists) == 0 {
		return &Outcome{
			Verdict: verdict.NoDurableResult,
			Reason:  "no revision became a finalist, so the holdout was not played and no attempt was spent",
			Next: "keep the incumbent. To search further, raise rounds, or change the proposer, " +
				"the surface or the development scenes",
			Stamps: ended.Stamps,
			Search: ended,
		}, nil
	}
	trial, err := s.finalistsSpec(ended)
	if err != nil {
		return nil, err
	}
	// The rounds may have ended in an earlier command, so the ledger says what they took.
	s.spending.Account = budget.Account{}
	s.spending.Account.Charge(budget.Run(s.name), ended.Spent)
	result, err := s.spending.Run(ctx, trial, s.opt)
	if err != nil {
		return nil, err
	}
	return s.outcome(ended, result), nil
}

// finalistsSpec is the search's spec, with its finalists as the candidates.
func (s *search) finalistsSpec(ended *ledger.Search) (*specs.Spec, error) {
	trial := *s.spec
	trial.Arms = slices.Clone(s.spec.Arms[:1])
	for _, round := range ended.Finalists {
		p := s.ledger.Proposed(s.id, round)
		if p == nil {
			return nil, fault.At(text.Path(s.ledger.Dir), "lacks the proposal of round %d of %s", round, s.name).
				Hint("restore it from git; entries are only ever added")
		}
		a, err := s.armOf(p)
		if err != nil {
			return nil, err
		}
		trial.Arms = append(trial.Arms, a)
	}
	return &trial, nil
}

func (t *terms) outcome(ended *ledger.Search, result *runner.Result) *Outcome {
	rec := result.Record
	o := &Outcome{
		Verdict: rec.Verdict,
		Reason:  rec.Reason,
		Next:    rec.Next,
		Stamps:  rec.Stamps,
		Search:  ended,
		Record:  rec,
		Result:  result,
	}
	switch {
	case rec.Verdict.Held():
		// The spec does not name the finalists, so run would not find theirs.
		spec := text.Path(t.spec.Path)
		o.Next = strings.ReplaceAll(o.Next, text.Command("run", spec), text.Command("improve", spec))
	case rec.Verdict == verdict.Rejected || rec.Verdict == verdict.Unresolved:
		o.Verdict = verdict.NoDurableResult
		o.Reason = "the gate accepted none of " + text.Count(len(ended.Finalists), "finalist") +
			": their gains in development were not shown to hold on unseen cases"
		o.Next = "keep the incumbent. This is a proper outcome, and the ledger remembers what was tried"
	case rec.Verdict == verdict.Accepted && !stamp.Has(rec.Stamps, stamp.Simulated):
		o.Next = "nothing has changed yet; a person decides: " + text.Command("review", text.Path(result.Dir))
		if t.spec.Arms[0].Piece != nil {
			o.Next += "\nuntil then, keep " + text.Path(t.dev.Runs) + ", which has the only copy of the piece"
		}
	}
	return o
}

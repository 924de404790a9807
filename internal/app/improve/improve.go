// Package improve searches for a better incumbent on development scenes, and
// leaves it to the frozen gate, on the holdout, to say whether it found one.
//
// The ledger is its only memory: a search resumes by going through the same rounds again.
package improve

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/seal"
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

// A search holds nothing of the holdout but the spec, which only the last step plays.
type search struct {
	spec     *specs.Spec
	opt      runner.Options
	dev      *plan.Plan // the incumbent on the development scenes
	ledger   *ledger.Ledger
	proposer *provider.Model
	pool     *provider.Pool

	id, name string
	lock     string
	attempts int
	axes     []verdict.Axis // of the front, the gate's first
	entrants []*entrant     // by round; the incumbent is 0
	purse    purse
	stamps   []string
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
	s, err := open(path, opt)
	if err != nil {
		return nil, err
	}
	if err := s.dev.MakeRuns(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dev.Runs, "."+s.id+".lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, disk.Unwritable(lock.Path(), err)
	} else if !locked {
		return nil, fault.At(text.Path(s.spec.Path), "another masterwork is making this search").Hint("wait for it to end, or stop it; the same command then resumes")
	}
	defer lock.Close()
	if s.ledger, err = ledger.Read(s.dev.Ledger); err != nil {
		return nil, err
	}
	ended := s.ledger.Searched(s.id)
	if ended == nil || len(ended.Finalists) == 0 && len(ended.Arms) <= s.spec.Improve.Rounds && !strings.HasSuffix(ended.Stopped, errFlawless.Error()) {
		if err := s.gateIsOpen(ctx); err != nil {
			return nil, err
		}
		if ended, err = s.rounds(ctx); err != nil {
			return nil, err
		}
	}
	return s.final(ctx, ended)
}

// rounds plays them, and records how they ended.
func (s *search) rounds(ctx context.Context) (ended *ledger.Search, err error) {
	ended = &ledger.Search{
		ID: s.id, Name: s.name, Spec: disk.Rel(s.dev.Workshop, s.spec.Path), Question: s.spec.Purpose.Question,
		Stopped: "after its " + text.Count(s.spec.Improve.Rounds, "round"), Finalists: []int{},
	}
	if err := s.enter(ctx, &ledger.Proposal{Arm: s.dev.Arms[0].Hash}); err != nil {
		return nil, err
	}
	for round := 1; round <= s.spec.Improve.Rounds; round++ {
		p := s.ledger.Proposed(s.id, round)
		if p == nil {
			if p, err = s.propose(ctx, round); errors.Is(err, errFlawless) {
				ended.Stopped = fmt.Sprintf("before round %d, as %v", round, err)
				break
			} else if err != nil {
				return nil, err
			}
		}
		if err := s.enter(ctx, p); err != nil {
			return nil, err
		}
	}
	if s.ledger, err = ledger.Read(s.dev.Ledger); err != nil {
		return nil, err
	}
	spent, _ := s.ledger.Spent(s.lock, "")
	ended.Finalists = append(ended.Finalists, s.choose(s.attempts-spent)...)
	for _, a := range s.axes {
		ended.Axes = append(ended.Axes, a.Name)
	}
	for _, e := range s.entrants {
		ended.Arms = append(ended.Arms, e.Entrant)
	}
	ended.Stamps, ended.Spent = s.stamps, s.purse.spent
	return ended, s.ledger.AddSearch(ended)
}

// final takes the finalists down the ordinary line.
func (s *search) final(ctx context.Context, ended *ledger.Search) (*Outcome, error) {
	o := &Outcome{Verdict: verdict.NoDurableResult, Stamps: ended.Stamps, Search: ended}
	if len(ended.Finalists) == 0 {
		o.Reason = "no revision became a finalist, so the holdout was not played and no attempt was spent"
		o.Next = "keep the incumbent. To search on, raise rounds, or change the proposer, the surface or the development scenes"
		return o, nil
	}
	trial := *s.spec
	trial.Arms = slices.Clone(s.spec.Arms[:1])
	for _, round := range ended.Finalists {
		p := s.ledger.Proposed(s.id, round)
		if p == nil {
			return nil, fault.At(text.Path(s.ledger.Dir), "lacks the proposal of round %d of %s", round, s.name).Hint("restore it from git; entries are only ever added")
		}
		a, err := s.armOf(p)
		if err != nil {
			return nil, err
		}
		trial.Arms = append(trial.Arms, a)
	}
	s.purse.spent = ended.Spent
	result, err := s.play(ctx, &trial)
	if err != nil {
		return nil, err
	}
	rec := result.Record
	if o.Result, o.Record, o.Stamps = result, rec, rec.Stamps; rec.Verdict == verdict.Rejected || rec.Verdict == verdict.Unresolved {
		o.Reason = fmt.Sprintf("the gate accepted none of %s: their gains in development were not shown to hold on unseen cases", text.Count(len(ended.Finalists), "finalist"))
		o.Next = "keep the incumbent. This is a proper outcome, and the ledger remembers what was tried"
		return o, nil
	}
	if o.Verdict, o.Reason, o.Next = rec.Verdict, rec.Reason, rec.Next; rec.Verdict == verdict.Accepted && !slices.Contains(rec.Stamps, "simulated") {
		o.Next = "nothing has changed yet; a person decides: " + text.Command("review", text.Path(result.Dir))
		if s.spec.Arms[0].Piece != nil {
			o.Next += "\nuntil then, keep " + text.Path(s.dev.Runs) + ", which has the only copy of the piece"
		}
	}
	return o, nil
}

// identify leaves out rounds and the budget, so that raising either resumes.
func (s *search) identify() {
	s.id = seal.Hash(s.dev.ID(s.lock), s.proposer.Hash, strings.Join(s.spec.Improve.Surface, " "))[:12]
	s.name = s.spec.Name + "-search-" + s.id
}

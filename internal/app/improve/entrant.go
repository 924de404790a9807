package improve

import (
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// An entrant is the incumbent or a revision of it. One without Scores was never played.
type entrant struct {
	ledger.Entrant
	proposal *ledger.Proposal
	arm      specs.Arm
	dir      string // of its development run
}

// enter plays a proposal on the development scenes, unless it was dropped.
func (s *search) enter(ctx context.Context, p *ledger.Proposal) (err error) {
	e := &entrant{Entrant: ledger.Entrant{Name: nameOf(p.Round)}, proposal: p}
	if p.Round > 0 {
		e.Parent = nameOf(p.Parent)
	}
	s.entrants = append(s.entrants, e)
	s.spending.Account.Charge(budget.Proposer, p.Usage)
	if p.Dropped != "" {
		e.Fate = "dropped: " + p.Dropped
		s.opt.Note(e.Name + " is " + e.Fate)
		return nil
	}
	e.arm, err = s.armOf(p)
	if err != nil {
		return err
	}
	result, err := s.develop(ctx, e)
	if err != nil {
		return err
	}
	rec := result.Record
	if rec.Verdict == verdict.HeldAtSeal && p.Round > 0 {
		e.Fate = "dropped: " + text.Head(rec.Reason, 200)
		return nil
	}
	if failedEveryCell(rec) && p.Round > 0 {
		// The revision is the search's own, so there is nothing that a person could mend.
		e.Fate = "dropped: it failed in every development cell"
		s.opt.Note(e.Name + " is " + e.Fate)
		return nil
	}
	if rec.Verdict.Held() {
		return hold.Because(rec.Verdict, "%s, on the development scenes: %s", e.Name, rec.Reason).Next(rec.Next)
	}
	s.takeScores(e, result)
	return nil
}

// develop plays an entrant on the development scenes, and charges that and any ceremony of its own.
func (s *search) develop(ctx context.Context, e *entrant) (*runner.Result, error) {
	a, incumbent := e.arm, s.spec.Arms[0]
	if a.Piece != nil && !disk.Exists(a.Piece.File.Path) {
		// Its ceremony should take about what the incumbent's did.
		if _, err := s.spending.LeftAfter(ceremonyOf(incumbent)); err != nil {
			return nil, err
		}
	}
	result, err := s.playOnce(ctx, e)
	if err != nil {
		return nil, err
	}
	if a.Piece != nil && a.Piece.File != incumbent.Piece.File {
		s.spending.Account.Charge(budget.Ceremony, ceremonyOf(a))
	}
	return result, s.spending.ChargeRun(result)
}

// playOnce does not pay again for a revision that failed in every cell.
// A run with no done cell has not started, so the runner would play it anew.
func (s *search) playOnce(ctx context.Context, e *entrant) (*runner.Result, error) {
	spec := s.developing(e.arm)
	if e.proposal.Round > 0 {
		p, err := plan.ToPlay(ctx, spec, s.opt.Out)
		if err != nil {
			return nil, err
		}
		dir := store.RunFolder(p.Runs, spec.Name, p.ID(ledger.Develop))
		if rec, err := results.ReadRecord(dir); err == nil && failedEveryCell(rec) {
			return &runner.Result{Record: rec, Dir: dir}, nil
		}
	}
	opt := s.opt
	opt.Relabel = false // it is for the finalists
	return s.spending.Run(ctx, spec, opt)
}

// developing is the spec that plays one arm on the development scenes.
func (t *terms) developing(a specs.Arm) *specs.Spec {
	spec := t.spec.Developing(a)
	// A development run's holds offer these two, and a person sets them in the search's spec.
	spec.Exceptions.AllowMissing = t.spec.Exceptions.AllowMissing
	spec.Exceptions.AllowNonstandard = t.spec.Exceptions.AllowNonstandard
	return spec
}

func failedEveryCell(rec *results.Record) bool {
	return rec.Verdict == verdict.HeldAtCompleteness && rec.Cells.Failed > 0 && rec.Cells.Failed == rec.Cells.Planned
}

func (s *search) takeScores(e *entrant, result *runner.Result) {
	rec := result.Record
	e.Run = rec.Run
	e.dir = result.Dir
	e.Scores = map[string]float64{}
	for _, row := range rec.Rules {
		if row.Incumbent != nil && s.axes.has(row.Axis) {
			e.Scores[row.Axis] = *row.Incumbent
		}
	}
	for _, ofRun := range rec.Stamps {
		// A count is true of one run, and stands in that run's record.
		s.stamps = stamp.Add(s.stamps, stamp.Name(ofRun))
	}
	for _, w := range rec.Warnings {
		s.opt.Note("warning: " + e.Name + ": " + strings.TrimPrefix(w, specs.Incumbent+": "))
	}
	s.opt.Note(e.Name + " in development: " + s.axes.spell(e))
}

// axes are those on which entrants are compared, the gate's first.
type axes []verdict.Axis

func (all axes) has(name string) bool {
	return slices.ContainsFunc(all, func(a verdict.Axis) bool { return a.Name == name })
}

func (all axes) spell(e *entrant) string {
	var scores []string
	for _, a := range all {
		if x, known := e.Scores[a.Name]; known {
			scores = append(scores, a.Name+" "+text.Number(x))
		}
	}
	return strings.Join(scores, ", ")
}

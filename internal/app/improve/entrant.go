package improve

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/seal"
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

func held(v verdict.Verdict, next, format string, args ...any) *verdict.Hold {
	return &verdict.Hold{Verdict: v, Reason: fmt.Sprintf(format, args...), Next: next}
}

func nameOf(round int) string {
	if round == 0 {
		return specs.Incumbent
	}
	return fmt.Sprint("round-", round)
}

// Revision is the incumbent as a proposal changes it. Its files lie under runs,
// and are made again from the ledger if they are gone.
func Revision(incumbent specs.Arm, p *ledger.Proposal, runs string) (specs.Arm, error) {
	a, err := incumbent.Revised(p.Changes)
	if err != nil || p.Round == 0 {
		return a, err
	}
	changes, err := json.Marshal(p.Changes)
	if err != nil {
		return a, err
	}
	dir := filepath.Join(runs, "revisions", seal.Hash(p.Incumbent, seal.Canonical(changes))[:12])
	if was := incumbent.Piece; was != nil && (a.Piece.QuestionSeed != was.QuestionSeed || a.Piece.SamplingSeed != was.SamplingSeed) {
		a.Piece.File.Path, a.Piece.Deployed = filepath.Join(dir, "piece.md"), specs.File{}
	}
	var system string
	if a.Name = nameOf(p.Round); json.Unmarshal(p.Changes["system"], &system) == nil {
		if a.System.Path = filepath.Join(dir, "system.md"); !disk.Exists(a.System.Path) {
			err = disk.Write(a.System.Path, []byte(system))
		}
	}
	return a, err
}

// revise also gives the revision's hash.
func (s *search) revise(p *ledger.Proposal) (a specs.Arm, hash string, err error) {
	if a, err = Revision(s.spec.Arms[0], p, s.dev.Runs); err != nil {
		return a, "", err
	}
	alone, err := plan.Arms(s.spec.Developing(a), s.opt.Out)
	if err != nil {
		return a, "", err
	}
	return a, alone.Arms[0].Hash, nil
}

func (s *search) armOf(p *ledger.Proposal) (specs.Arm, error) {
	a, hash, err := s.revise(p)
	if err == nil && hash != p.Arm {
		err = fault.At(text.Path(a.System.Path), "is not the text that round %d proposed", p.Round).Hint("delete it, and it is made again from the ledger")
	}
	return a, err
}

// enter plays a proposal on the development scenes, unless it was dropped.
func (s *search) enter(ctx context.Context, p *ledger.Proposal) (err error) {
	e := &entrant{Entrant: ledger.Entrant{Name: nameOf(p.Round)}, proposal: p}
	if s.entrants, s.purse.spent = append(s.entrants, e), s.purse.spent.Plus(p.Usage); p.Round > 0 {
		e.Parent = nameOf(p.Parent)
	}
	if p.Dropped != "" {
		e.Fate = "dropped: " + p.Dropped
		s.opt.Note(e.Name + " is " + e.Fate)
		return nil
	}
	if e.arm, err = s.armOf(p); err != nil {
		return err
	}
	if e.arm.Piece != nil && !disk.Exists(e.arm.Piece.File.Path) {
		if _, err := s.left(ceremonyOf(s.spec.Arms[0])); err != nil { // it should take about what the incumbent's did
			return err
		}
	}
	result, err := s.play(ctx, s.spec.Developing(e.arm))
	if err != nil {
		return err
	}
	if e.arm.Piece != nil && e.arm.Piece.File != s.spec.Arms[0].Piece.File {
		s.purse.spent = s.purse.spent.Plus(ceremonyOf(e.arm))
	}
	rec := result.Record
	if rec.Verdict == verdict.HeldAtSeal && p.Round > 0 {
		e.Fate = "dropped: " + text.Head(rec.Reason, 200)
		return nil
	} else if rec.Verdict.Held() {
		return held(rec.Verdict, rec.Next, "%s, on the development scenes: %s", e.Name, rec.Reason)
	}
	e.Run, e.dir, e.Scores = rec.Run, result.Dir, map[string]float64{}
	for _, row := range rec.Rules {
		if row.Incumbent != nil && slices.ContainsFunc(s.axes, func(a verdict.Axis) bool { return a.Name == row.Axis }) {
			e.Scores[row.Axis] = *row.Incumbent
		}
	}
	for _, stamp := range rec.Stamps {
		if name, _, _ := strings.Cut(stamp, "="); !slices.Contains(s.stamps, name) {
			s.stamps = append(s.stamps, name) // a count is one run's, and stands in its record
		}
	}
	for _, w := range rec.Warnings {
		s.opt.Note("warning: " + e.Name + ": " + strings.TrimPrefix(w, specs.Incumbent+": "))
	}
	s.opt.Note(e.Name + " in development: " + s.spell(e))
	return nil
}

func (s *search) spell(e *entrant) string {
	var scores []string
	for _, a := range s.axes {
		if x, known := e.Scores[a.Name]; known {
			scores = append(scores, a.Name+" "+text.Number(x))
		}
	}
	return strings.Join(scores, ", ")
}

// play runs a spec on what is left of the budget.
func (s *search) play(ctx context.Context, spec *specs.Spec) (result *runner.Result, err error) {
	if spec.Budget, err = s.left(chat.Usage{}); err != nil {
		return nil, err
	}
	if result, err = runner.RunSpec(ctx, spec, s.opt); err != nil {
		return nil, err
	}
	rec := result.Record
	if rec.Verdict == verdict.HeldAtBudget {
		h := s.outOfBudget()
		h.Reason += "\nof what was left, " + rec.Run + " says: " + rec.Reason
		if strings.Contains(rec.Reason, "cannot be counted") {
			h.Reason, h.Next = rec.Reason, rec.Next
		}
		return nil, h
	}
	for _, u := range rec.Usage {
		s.purse.spent = s.purse.spent.Plus(chat.Usage{Tokens: u.Tokens, Cost: u.Cost})
	}
	if j := rec.Judge; j != nil {
		s.purse.spent = s.purse.spent.Plus(chat.Usage{Tokens: j.Tokens, Cost: j.Cost})
	}
	return result, nil
}

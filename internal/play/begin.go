package play

import (
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/reuse"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
)

// Begin gives a run that has not started its journal, whose header holds what the terms settled.
func (g Grid) Begin(outline *results.Outline) error {
	t := g.Terms
	tried, err := t.Tried.MarshalText()
	if err != nil {
		return err
	}
	header := results.Header{
		Arms:       storedArms(t),
		Tried:      string(tried),
		Seen:       t.SeenCases,
		Tools:      map[string][]chat.Tool{},
		Kept:       len(t.Plan.Scenes[0].Kept) > 0,
		Sandboxed:  t.Plan.Sandboxed,
		ServerAxes: plan.ServerAxes(t.Plan),
		Skills:     t.Plan.Scenes[0].Skills.Checked,
		Images:     map[string]map[string]string{},
		Receipts:   slices.ContainsFunc(t.Plan.Arms, reuse.Reusable) || reuse.JudgeReusable(t.Plan.Judge),
		Fresh:      t.Fresh,
		Outline:    outline,
	}
	if t.Lock != nil {
		header.Order = t.Lock.Order
		header.Looks = t.Lock.Looks
		header.Units = unitsToStore(t).String()
		header.FreshUnits = t.Units.Fresh
		header.Lock = t.Lock.ID
		header.TimeoutNanos = t.Plan.Spec.Timeout.Nanoseconds()
	}
	for _, s := range t.Plan.Scenes {
		if tools := s.Needs().Tools; len(tools) > 0 || s.Replays() {
			header.Tools[s.Name] = tools
		}
		if s.Images != "" {
			header.Images[s.Name] = scene.ImageNames(s)
		}
	}
	if err := t.Plan.MakeRuns(); err != nil {
		return err
	}
	if err := g.Run.Begin(header, g.Board.Planned()); err != nil {
		return err
	}
	return g.Run.Journal.Vouch(setpointNames(g.Terms.Plan.Spec))
}

// NotePrices has a resumed run's earlier plays read at today's prices, like those to come.
func NotePrices(t *admit.Terms, journal *results.Journal) error {
	for _, a := range t.Plan.Arms {
		if err := store.Reprice(journal, a.Name, a.Rates()); err != nil {
			return err
		}
	}
	return nil
}

// storedArms are the arms as a journal knows them.
func storedArms(t *admit.Terms) (arms []results.Arm) {
	texts := arm.Texts(t.Plan.Arms, t.Plan.Keys())
	for n, a := range t.Plan.Arms {
		stored := results.Arm{
			Name:     a.Name,
			Hash:     a.Hash,
			Frame:    a.Frame,
			Kind:     a.Traits().Name,
			Preamble: a.Preamble(),
			Piece:    t.Pieces[a.Name].Name,
			Origin:   t.Origins[n],
			Skills:   skill.Names(a.Skills),
			Settings: arm.Settings(a, t.Plan.Keys()),
			Texts:    texts[n],
		}
		stored.DoneCheck = a.DoneCheck
		rates := a.Rates()
		stored.Price, stored.ModelPrices = rates.Flat, rates.ByName
		if m := a.Needs().Model; m != nil {
			stored.Model = m.Name
		}
		arms = append(arms, stored)
	}
	return arms
}

// Start enters a run in the ledger, unless it is there. That spends its attempts, and makes its cases seen.
func Start(t *admit.Terms, run *store.Playing) error {
	return run.Start(func() ledger.Start { return startOf(t) })
}

func startOf(t *admit.Terms) ledger.Start {
	p := t.Plan
	start := ledger.Start{
		Kind:       t.Kind,
		Run:        t.Name(),
		Incumbent:  p.Arms[0].Hash,
		Candidates: p.CandidateHashes(),
		Commits:    p.Commits,
		Pieces:     map[string]string{},
		Inputs:     t.Grid.Inputs(),
	}
	for _, piece := range t.Pieces {
		start.Pieces[piece.Recipe()] = seal.Hash(piece.Text)
	}
	if t.Gate != nil {
		start.Gate = disk.Rel(p.Workshop, t.Gate.Path)
		start.Lock = t.Lock.ID
		start.First = p.TryGrid().Inputs()
		start.Units = unitsToStore(t)
		start.Pool = t.Units.Pool
		start.Store = t.Store
		start.InTurn = admit.InTurn(t)
	}
	return start
}

// unitsToStore are stored only under a gate with a reserve. Any other plans all that was frozen.
func unitsToStore(t *admit.Terms) ledger.Units {
	if t.Lock.Units == 0 {
		return nil
	}
	return admit.PlannedGrid(t).Units()
}

// CarryOn stores the extensions by which a run goes on from its verdict: first in the ledger, then in the journal.
func CarryOn(t *admit.Terms, run *store.Playing) error {
	if t.Continued != nil {
		if _, err := ledger.AddExtension(run.Ledger, t.Continued); err != nil {
			return err
		}
	}
	for _, look := range admit.LooksOf(t, run.Journal)[len(run.Journal.Looks):] {
		if err := run.Journal.AddLook(look); err != nil {
			return err
		}
	}
	return nil
}

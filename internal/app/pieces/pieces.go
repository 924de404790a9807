// Package pieces holds a spec's ceremonies without playing any case.
package pieces

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/seal"
)

// A Sealed is a piece that matches its seal.
type Sealed struct {
	Arm  string `json:"arm,omitempty"`
	File string `json:"file"`
	seal.Seal
	Text string `json:"text"`
}

// Make makes each piece of the spec at path that is due, and checks the seals of all.
func Make(ctx context.Context, path string, opt runner.Options) (all []Sealed, err error) {
	p, l, err := load(path, opt)
	if err != nil {
		return nil, err
	}
	host := play.NewHost(p, "", nil, opt.Note)
	defer host.Close()
	if err := host.HoldCeremonies(ctx, l); err != nil {
		return nil, err
	}
	_, byArm, err := admit.Sealed(p, l)
	if err != nil {
		return nil, err
	}
	for _, a := range p.Arms {
		if piece, has := byArm[a.Name]; has {
			all = append(all, Sealed{Arm: a.Name, File: text.Path(a.Piece.Path), Seal: piece.Seal, Text: piece.Text})
		}
	}
	return all, nil
}

// DryRun checks the seals of the pieces that exist, and counts the calls for those that are due.
func DryRun(path string, opt runner.Options) (*runner.Forecast, error) {
	p, l, err := load(path, opt)
	if err != nil {
		return nil, err
	}
	if _, _, err := admit.Sealed(p, l); err != nil {
		return nil, err
	}
	f := &runner.Forecast{Run: p.Spec.Name, Arms: []runner.Outlay{}, Stamps: []string{}}
	due := admit.Due(p)
	for _, a := range p.Arms {
		if !slices.Contains(due, a.Piece) {
			continue
		}
		if err := a.Piece.Model.Ready(); err != nil {
			return nil, err
		}
		calls := ceremony.Turns(a.Piece.Corpus)
		basis := "the ceremony on " + text.Count(len(a.Piece.Corpus.Tales), "tale")
		f.Arms = append(f.Arms, runner.Outlay{Arm: a.Name, Calls: calls, Basis: basis})
		f.Calls += calls
	}
	f.CeremonyCalls = f.Calls
	return f, nil
}

func load(path string, opt runner.Options) (*plan.Plan, *ledger.Ledger, error) {
	p, err := plan.Load(path, opt.Out)
	if err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(p.Arms, func(a *arm.Arm) bool { return a.Piece != nil }) {
		return nil, nil, fault.At(path, "no arm has a piece").
			Hint(`give one piece: {file: "piece.md", corpus: "FOLDER"}`)
	}
	for _, note := range p.Notes {
		opt.Note(note)
	}
	l, err := ledger.Read(p.Ledger)
	return p, l, err
}

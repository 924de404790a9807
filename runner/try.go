package runner

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/verdict"
)

// A Tried is a cell that [Try] played.
type Tried = play.Tried

// Try plays every arm on each scene's first three cases, to show whether the arms
// answer and the checks read them. It hands each cell to show, and reaches no verdict.
// A gated run then leaves those cases out. If a cell is lost or fails, the error is a [verdict.Hold].
func Try(ctx context.Context, path string, opt Options, show func(Tried)) error {
	p, err := plan.LoadToPlay(ctx, path, opt.Out)
	if err != nil {
		return err
	}
	request, err := admit.ToTry(p, opt.Fresh)
	if err != nil {
		return err
	}
	// This folder is never made. It gives the try its name in the ledger.
	files, err := store.Open(filepath.Join(p.Runs, p.Spec.Name+"-try"), p.Workshop, p.Ledger)
	if err != nil {
		return err
	}
	r := newRun(trying, request, files, home{ledger: files.Ledger}, opt)
	defer r.close()
	r.show = show
	if hasNote(r) {
		r.opt.Note("--try leaves no record, so --note is not kept; give the note again with the full run")
	}
	err = r.takeStages(ctx)
	loss, lost := errors.AsType[*chat.Loss](err)
	if !lost {
		return err
	}
	return hold.Because(verdict.HeldAtCompleteness, "%s", loss.Cause).
		Next(hold.AfterLoss(loss, "run the same command again; a try spends no attempt"))
}

func tryCells(ctx context.Context, r *run) error {
	return r.host.Try(ctx, r.terms, r.playing.players, r.ledger, func(c Tried) {
		if r.show != nil {
			r.show(c)
		}
	})
}

package play

import (
	"context"
	"errors"
	"fmt"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// HoldCeremonies makes each piece that is due. [admit.Sealed] then checks them.
func (h *Host) HoldCeremonies(ctx context.Context, l *ledger.Ledger) error {
	for _, a := range h.plan.Arms {
		if a.Piece == nil || !a.Piece.Due() {
			continue
		}
		if err := h.makePiece(ctx, a, l); err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) makePiece(ctx context.Context, a *arm.Arm, l *ledger.Ledger) error {
	piece := a.Piece
	if err := piece.Model.Ready(); err != nil {
		return err
	}
	made, err := h.holdCeremony(ctx, a)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		next := hold.AfterLoss(err, "run the same command again")
		return hold.Because(verdict.HeldAtSeal, "the ceremony for %s sealed nothing: %v", a.Name, err).Next(next)
	}
	if err := admit.SameAsBefore(l, made.Piece, "the ceremony for "+a.Name+" gave"); err != nil {
		return err
	}
	if err := errors.Join(h.plan.MakeRuns(), piece.Save(made)); err != nil {
		return err
	}
	h.say(fmt.Sprintf("sealed %s, which calls itself %s", text.Path(piece.Path), made.Piece.Name))
	if len(made.Dropped) > 0 {
		h.say(fmt.Sprintf("the piece seems to have dropped %d of the model's %d answers, such as %q; "+
			"read it beside its transcript, and try another sampling_seed or a larger model",
			len(made.Dropped), len(piece.Corpus.Tales), text.Head(made.Dropped[0], 80)))
	}
	return nil
}

func (h *Host) holdCeremony(ctx context.Context, a *arm.Arm) (ceremony.Result, error) {
	piece := a.Piece
	model, err := h.pool.Open(ctx, piece.Model)
	if err != nil {
		return ceremony.Result{}, err
	}
	tales, calls := text.Count(len(piece.Corpus.Tales), "tale"), text.Count(ceremony.Turns(piece.Corpus), "call")
	h.say(fmt.Sprintf("holding the ceremony for %s: %s, %s", a.Name, tales, calls))
	return ceremony.Hold(ctx, model, piece.Corpus, piece.Recipe, ceremony.Settings{
		Timeout:      h.plan.Spec.Timeout,
		TokensParam:  piece.Model.LimitParam(),
		KeepThinking: piece.Model.Dialect() == dialect.Responses,
	})
}

package runner

import (
	"context"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/play"
)

// The stages of a gate with the running test, with futility: "predict" or with first_of.

func carryOn(_ context.Context, r *run) error { return play.CarryOn(r.terms, r.files) }

// checkPricesOfVerdict keeps a new price from deciding again what the earlier verdict has decided.
func checkPricesOfVerdict(_ context.Context, r *run) error {
	return admit.SamePrices(r.terms.CarriedFrom.Record, r.terms.Plan, r.terms.Dir, r.opt.Note)
}

// takeStops stores the stops that the scored units show, if there are any.
func takeStops(_ context.Context, r *run) error {
	feed := decide.NewFeed(r.evidence())
	if err := feed.TakeScored(); err != nil {
		return err
	}
	look, err := feed.Look(r.files.Journal.Looks)
	if err != nil || len(look.Stops) == 0 {
		return err
	}
	return r.files.Journal.AddLook(look)
}

// settleStretch stores a look at all the units that were asked for.
func settleStretch(_ context.Context, r *run) error {
	feed := decide.NewFeed(r.evidence())
	if err := feed.TakeAll(); err != nil {
		return err
	}
	look, err := feed.Look(r.files.Journal.Looks)
	if err != nil {
		return err
	}
	return r.files.Journal.AddLook(look)
}

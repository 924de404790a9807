package arm

import (
	"cmp"
	"context"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/specs"
)

// Rates are the prices of the arm's tokens. They are no part of its hash, and a stored run's arm has none.
func (a *Arm) Rates() chat.Rates { return RatesOf(a.Spec) }

// RatesOf returns the prices of an arm's model, or else the price of the tokens that it reports.
func RatesOf(spec specs.Arm) chat.Rates {
	if m := PricedModel(spec); m != nil {
		return provider.RatesOf(m)
	}
	return chat.Rates{Flat: (*chat.Price)(spec.Price)}
}

// PricedModel is the model that answers for an arm, or nil for an arm that reports its own tokens.
func PricedModel(spec specs.Arm) *specs.Model { return cmp.Or(spec.Model, spec.Through) }

// WithPricedModel returns the spec with another model in the place of [PricedModel].
func WithPricedModel(spec specs.Arm, m *specs.Model) specs.Arm {
	if spec.Model != nil {
		spec.Model = m
	} else {
		spec.Through = m
	}
	return spec
}

// priced gives each play the cost of the tokens that it reported, in place of any cost that it reported.
type priced struct {
	cell.Player
	rates chat.Rates
}

func (p priced) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	play, err := p.Player.Play(ctx, job)
	doubtZero(&play)
	play.Cost = cell.CostAt(&play, p.rates)
	return play, err
}

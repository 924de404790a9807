package play

import (
	"cmp"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/provider"
)

// identities are those of the judge and the arms, to be compared.
type identities struct {
	// plain is the likeness that the spec alone shows.
	plain string
	judge provider.Listing
	arms  []armIdentity
}

type armIdentity struct {
	name    string
	listing provider.Listing
	served  []string // the names in its replies
}

// JudgeLikeness asks the servers, before any reply, whether the judge is an arm's model.
// It says what shows that, or is empty.
func (h *Host) JudgeLikeness(ctx context.Context) string {
	return h.identify(ctx, nil).beforeLabels()
}

// identify asks each server what it serves. served are, by arm, the names in its replies so far.
func (h *Host) identify(ctx context.Context, served [][]string) identities {
	return identifyBy(h.plan, served, func(m *provider.Model) provider.Listing { return h.pool.Identify(ctx, m) })
}

// identifyBy takes what is known of each model from list.
func identifyBy(p *plan.Plan, served [][]string, list func(*provider.Model) provider.Listing) identities {
	ids := identities{plain: p.PlainLikeness()}
	if ids.plain != "" || p.Judge == nil || p.Judge.Model == nil {
		return ids
	}
	ids.judge = list(p.Judge.Model)
	asked := map[string]provider.Listing{}
	for i, a := range p.Arms {
		id := armIdentity{name: a.Name}
		if served != nil {
			id.served = served[i]
		}
		if m := a.Needs().Model; m != nil {
			if _, known := asked[m.Hash]; !known {
				asked[m.Hash] = list(m)
			}
			id.listing = asked[m.Hash]
		}
		ids.arms = append(ids.arms, id)
	}
	return ids
}

// beforeLabels is a likeness that no reply could disprove.
func (ids identities) beforeLabels() string {
	return ids.likeness(ids.judge.Known, func(a armIdentity) provider.Identity {
		if len(a.served) == 0 {
			return a.listing.Known
		}
		return a.listing.Answering(a.served...)
	})
}

// answering is the likeness of a judge that has replied under this name, which may be empty.
func (ids identities) answering(served string) string {
	return ids.likeness(ids.judge.Answering(served), func(a armIdentity) provider.Identity {
		return a.listing.Answering(a.served...)
	})
}

// possible is a likeness that holds if the servers' lists are believed over their replies.
func (ids identities) possible() string {
	return ids.likeness(ids.judge.Possible(), func(a armIdentity) provider.Identity {
		return slices.Concat(a.listing.Possible(), a.listing.Answering(a.served...))
	})
}

func (ids identities) likeness(judge provider.Identity, ofArm func(armIdentity) provider.Identity) string {
	found := ids.plain
	for _, a := range ids.arms {
		found = cmp.Or(found, judge.Likeness(a.name, ofArm(a)))
	}
	return found
}

package cell

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// Agent is the role of what a command printed, where that is not its model's last message.
const Agent = "agent"

// A Spending is where a cell stands before one more call.
type Spending struct {
	// Took is what is known of its calls so far. Next is what those that are yet to end may take.
	// Next is unknown when no call is being asked for.
	Took, Next chat.Usage
	// NoTokens and NoCost count the calls that lack those figures.
	NoTokens, NoCost int
}

// Through is what the proxy saw of one play's calls.
type Through struct {
	// Models is empty if the command made no call through the proxy.
	Models []ModelUse `json:"models,omitempty"`
	// Wanted has the models that the command asked for, if the name in through decided which one answered.
	Wanted []string `json:"wanted,omitempty"`
	// Waited is how many seconds were taken off the program's time, because its calls were waiting for the server.
	Waited float64 `json:"waited,omitempty"`
	// ResultsUnseen is set when a call may have been a repeat, and its result never went back to the model as one.
	ResultsUnseen bool `json:"results_unseen,omitempty"`
	// Warnings say where the proxy could not do all that the command asked.
	Warnings []string `json:"warnings,omitempty"`
}

// A ModelUse sums the calls that asked for one model, and were answered under one name.
type ModelUse struct {
	// Asked is the name that the server was sent. Served is the name in its replies, or empty.
	Asked  string `json:"asked"`
	Served string `json:"served,omitempty"`
	// Embeds is set for calls to /embeddings or /rerank, which the arm's own name and price do not cover.
	Embeds bool `json:"embeds,omitempty"`
	Calls  int  `json:"calls"`
	// Uncounted is how many of the calls did not say what they took. Tokens are those of the rest.
	Uncounted int        `json:"uncounted,omitempty"`
	Tokens    chat.Split `json:"tokens"`
}

func (t *Through) calls() (calls int) {
	for _, use := range t.Models {
		calls += use.Calls
	}
	return calls
}

// Cost is what the counted tokens cost, as far as they have a price. unpriced are the names that have none, sorted.
// A name in byName has that price. flat, which may be nil, covers every other use but those that embed.
func (t *Through) Cost(flat *chat.Price, byName map[string]chat.Price) (known float64, unpriced []string) {
	for _, use := range t.Models {
		price, named := byName[use.Asked]
		switch {
		case named:
			known += use.Tokens.Cost(price)
		case flat != nil && !use.Embeds:
			known += use.Tokens.Cost(*flat)
		default:
			unpriced = append(unpriced, use.Asked)
		}
	}
	slices.Sort(unpriced)
	return known, slices.Compact(unpriced)
}

// PlayCost is the cost of a play with this status, at a spec's prices. It is nil if that is not known.
// A done play is scored on its cost, so it has one only if every call was counted and has a price.
// Any other may leave out its uncounted calls, since a budget must count the rest.
func (t *Through) PlayCost(status Status, flat *chat.Price, byName map[string]chat.Price) *float64 {
	if len(t.Models) == 0 || flat == nil && len(byName) == 0 {
		return nil
	}
	known, unpriced := t.Cost(flat, byName)
	if len(unpriced) > 0 || HasUncounted(t) && status == Done {
		return nil
	}
	return &known
}

// HasUncounted reports whether some call did not say what it took.
func HasUncounted(t *Through) bool {
	return slices.ContainsFunc(t.Models, func(use ModelUse) bool { return use.Uncounted > 0 })
}

// JoinThrough sums what the proxy saw of two runs of a program in one cell. Either may be nil.
func JoinThrough(a, b *Through) *Through {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	joined := &Through{
		Models:        slices.Clone(a.Models),
		Waited:        a.Waited + b.Waited,
		ResultsUnseen: a.ResultsUnseen || b.ResultsUnseen,
		Warnings:      text.AppendNew(slices.Clone(a.Warnings), b.Warnings...),
	}
	for _, use := range b.Models {
		joined.Models = AddUse(joined.Models, use)
	}
	return joined
}

// AddUse adds some calls to the use of the same model, or else appends them.
func AddUse(uses []ModelUse, more ModelUse) []ModelUse {
	i := slices.IndexFunc(uses, func(use ModelUse) bool {
		return use.Asked == more.Asked && use.Served == more.Served && use.Embeds == more.Embeds
	})
	if i < 0 {
		return append(uses, more)
	}
	uses[i].Calls += more.Calls
	uses[i].Uncounted += more.Uncounted
	uses[i].Tokens = uses[i].Tokens.Plus(more.Tokens)
	return uses
}

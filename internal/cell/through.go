package cell

import "github.com/masterwork/masterwork/internal/chat"

// Through is what the proxy saw of one play's calls.
type Through struct {
	// Models is empty if the command made no call through the proxy.
	Models []ModelUse `json:"models,omitempty"`
	// Warnings say where the proxy could not do all that the command asked.
	Warnings []string `json:"warnings,omitempty"`
}

// A ModelUse sums the calls that asked for one model, and were answered under one name.
type ModelUse struct {
	// Asked is the name that the server was sent. Served is the name in its replies, or empty.
	Asked  string `json:"asked"`
	Served string `json:"served,omitempty"`
	// Embeds is set for calls to /embeddings, which the arm's own name and price do not cover.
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

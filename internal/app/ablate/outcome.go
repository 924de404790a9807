package ablate

import (
	"github.com/masterwork/masterwork/verdict"
)

// An Outcome is what an ablation measured and wrote.
type Outcome struct {
	Verdict verdict.Verdict `json:"verdict"`
	Reason  string          `json:"reason"`
	Next    string          `json:"next"`
	Stamps  []string        `json:"stamps"`
	// Warnings were also given as notes, as soon as they were known.
	Warnings []string `json:"warnings"`

	File          string  `json:"file"`
	Margin        float64 `json:"margin"`
	UnitsPlayed   int     `json:"units_played"`
	UnitsSetAside int     `json:"units_set_aside"`

	Sections []Section `json:"sections"`
	// Together are the trials without several sections at once, in the order of play.
	Together []Trial `json:"together"`
	// Written is nil if no section can go.
	Written *Written `json:"written"`
}

// A Section is one that could be dropped, with the trial without it alone.
type Section struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Tokens int    `json:"tokens"` // estimated from its length
	Trial
	Dropped bool `json:"dropped"` // from the shorter file
}

// doubtSections takes back the findings that no loss was seen.
func (o *Outcome) doubtSections() {
	for i, s := range o.Sections {
		if s.Finding == WithinMargin {
			o.Sections[i].Finding = Unclear
		}
	}
}

package results

import "github.com/masterwork/masterwork/verdict"

// An Outline is what a run set out to do. It is for whoever looks at a run that has no record yet,
// and decides nothing. A journal of an earlier masterwork has none.
type Outline struct {
	Question string `json:"question,omitempty"`
	Spec     string `json:"spec,omitempty"` // from the workshop
	// Note, Commit and Dirty are as in the record.
	Note   string `json:"note,omitempty"`
	Commit string `json:"commit,omitempty"`
	Dirty  bool   `json:"dirty,omitempty"`

	// Cells is how many the run planned as it began.
	Cells int            `json:"cells"`
	Axes  []verdict.Axis `json:"axes"`
	// Cases has the hash of each scene's cases, as a lock has it.
	Cases []string `json:"cases,omitempty"`
	// Stamps are those of the whole run that were known before its first cell.
	Stamps []string `json:"stamps,omitempty"`
	// People is set when people are to label its cells, as its judge or for an audit.
	People bool `json:"people,omitempty"`
}

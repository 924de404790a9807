package ledger

import (
	"encoding/json"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/verdict"
)

// A Proposal is what a proposer offered in one round of a search.
type Proposal struct {
	Format  int       `json:"format"`
	Date    time.Time `json:"date"`
	Search  string    `json:"search"`
	Develop string    `json:"develop"` // the hash of the scenes that the proposer was shown
	Round   int       `json:"round"`
	// Parent is the round that it revises, or 0 for the incumbent.
	Parent    int    `json:"parent"`
	Incumbent string `json:"incumbent"`
	// Changes are all that sets it apart from the incumbent, and Arm is the hash that they give.
	Changes map[string]json.RawMessage `json:"changes,omitempty"`
	Arm     string                     `json:"arm,omitempty"`
	Why     string                     `json:"why,omitempty"`
	// Dropped says why it was never played. Its words are then not kept.
	Dropped string     `json:"dropped,omitempty"`
	Usage   chat.Usage `json:"usage"`
}

// A Search is how the rounds of one ended. Once it has finalists, they are final.
type Search struct {
	Format    int       `json:"format"`
	Date      time.Time `json:"date"`
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Spec      string    `json:"spec"`
	Question  string    `json:"question"`
	Stopped   string    `json:"stopped"`
	Warnings  []string  `json:"warnings,omitempty"`
	Axes      []string  `json:"axes"`
	Arms      []Entrant `json:"arms"`      // the incumbent, then one for each round
	Finalists []int     `json:"finalists"` // rounds
	// Stamps are those of the development scores, and Spent is what the rounds took.
	Stamps []string   `json:"stamps"`
	Spent  chat.Usage `json:"spent"`
}

// An Entrant is how far one arm of a search got.
type Entrant struct {
	Name   string             `json:"name"`
	Parent string             `json:"parent,omitempty"`
	Run    string             `json:"run,omitempty"`    // on the development scenes
	Scores map[string]float64 `json:"scores,omitempty"` // its means there
	Fate   string             `json:"fate"`
}

// A Decision is what a person made of a candidate.
type Decision struct {
	Format    int             `json:"format"`
	Date      time.Time       `json:"date"`
	Run       string          `json:"run"`
	Arm       string          `json:"arm"`
	Hash      string          `json:"hash"`
	Incumbent string          `json:"incumbent"`
	Verdict   verdict.Verdict `json:"verdict"`
	Stamps    []string        `json:"stamps"`
	Decide    string          `json:"decide"`
	By        string          `json:"by"`
	Reason    string          `json:"reason"`
	// Wrote is the system file or deployed piece that a promotion wrote, from the workshop. Kept has its old text.
	Wrote string `json:"wrote,omitempty"`
	Kept  string `json:"kept,omitempty"`
	// Files are the overlay's files and the skills that it wrote.
	Files []PromotedFile `json:"files,omitempty"`
	// Overrules are the journals whose rejection of the arm no longer counts against it.
	Overrules []string `json:"overrules,omitempty"`
}

// A PromotedFile is a file of an overlay, or a skill's folder, that a promotion wrote. Paths are from the workshop.
type PromotedFile struct {
	Name  string `json:"name"` // such as overlay.AGENTS.md or skills.pdf
	Wrote string `json:"wrote"`
	Kept  string `json:"kept,omitempty"` // empty if it replaced nothing
}

// AddProposal records a proposal.
func (l *Ledger) AddProposal(name string, p *Proposal) error {
	p.Format = format
	p.Date = time.Now().UTC()
	l.Proposals = append(l.Proposals, p)
	return write(l, p.Date, name, proposalEnding, p)
}

// AddSearch records a search.
func (l *Ledger) AddSearch(s *Search) error {
	s.Format = format
	s.Date = time.Now().UTC()
	l.Searches = append(l.Searches, s)
	return write(l, s.Date, s.Name, searchEnding, s)
}

// AddDecision records a decision.
func (l *Ledger) AddDecision(d *Decision) error {
	d.Format = format
	d.Date = time.Now().UTC()
	l.Decisions = append(l.Decisions, d)
	return write(l, d.Date, d.Run, decisionEnding, d)
}

// Proposed returns the first proposal of a search's round, or nil.
func (l *Ledger) Proposed(search string, round int) *Proposal {
	for _, p := range l.Proposals {
		if p.Search == search && p.Round == round {
			return p
		}
	}
	return nil
}

// ProposalOf returns the latest proposal that made an arm out of an incumbent, or nil.
func (l *Ledger) ProposalOf(hash, incumbent string) (found *Proposal) {
	for _, p := range l.Proposals {
		if p.Arm == hash && p.Incumbent == incumbent {
			found = p
		}
	}
	return found
}

// Searched returns the first ending of a search that has finalists, else its last, or nil.
func (l *Ledger) Searched(id string) (found *Search) {
	for _, s := range l.Searches {
		if s.ID == id && (found == nil || len(found.Finalists) == 0) {
			found = s
		}
	}
	return found
}

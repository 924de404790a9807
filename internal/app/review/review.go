// Package review puts a run's evidence before a person, and records what they decide.
package review

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Review is a run that has its verdict. Close it.
type Review struct {
	*store.Run
	Record     *results.Record // the ledger's, since anyone can edit a run's folder
	Candidates []*Candidate
	// Notes are what a person should know of a promotion.
	Notes []string

	decided *ledger.End
}

// A Candidate is what a person should know of one.
type Candidate struct {
	Name    string          `json:"arm"`
	Hash    string          `json:"hash"`
	Verdict verdict.Verdict `json:"verdict"`
	Stamps  []string        `json:"stamps"`
	// Diff and Worse come from the journal, and are empty if that is gone.
	Diff string `json:"diff"`
	// Besides is what differs besides the text, if anything does.
	Besides string    `json:"besides,omitempty"`
	Worse   []Setback `json:"worse,omitempty"` // the worst first
	Better  int       `json:"better"`
	// Lineage goes from its own proposal back to the first, if a search made it.
	Lineage   []*ledger.Proposal `json:"lineage,omitempty"`
	Decisions []*ledger.Decision `json:"decisions,omitempty"`
	// Others are the other verdicts on the same arm, oldest first.
	Others []ledger.Judgement `json:"-"`
	// Hold says why its acceptance may not be acted on, or is nil.
	Hold *verdict.Hold `json:"-"`
}

// View reads the run at path, and changes nothing. arm picks one candidate, unless it is empty.
func View(path, arm string) (*Review, error) { return open(store.View, path, arm) }

// Edit is [View] for a review that ends in [Review.Decide]. It keeps other commands from the run.
func Edit(path, arm string) (*Review, error) { return open(store.Edit, path, arm) }

func open(openRun func(path, spec string) (*store.Run, error), path, arm string) (*Review, error) {
	run, err := openRun(path, "")
	if err != nil {
		return nil, err
	}
	r := &Review{Run: run}
	if err := r.read(arm); err != nil {
		_ = run.Close() // nothing was written
		return nil, err
	}
	return r, nil
}

func (r *Review) read(arm string) error {
	end, err := r.Verdict()
	if err != nil {
		return err
	}
	place := text.Path(r.Dir)
	if end == nil {
		return fault.At(place, "the ledger has no verdict for this run").
			Hint("finish it first; a run that is held has nothing to review")
	}
	r.decided = end
	r.Record = end.Record
	names := candidateNames(r.Record)
	if len(names) == 0 {
		return fault.At(place, "has no candidate").Hint("give a run in which one played beside the incumbent")
	}
	if arm != "" {
		if !slices.Contains(names, arm) {
			return fault.At(place, "has no candidate named %q", arm).Hint("%s", text.Suggest(arm, names))
		}
		names = []string{arm}
	}
	for _, name := range names {
		c := r.candidate(name)
		if err := r.compare(c); err != nil {
			return err
		}
		r.Candidates = append(r.Candidates, c)
	}
	return nil
}

func candidateNames(record *results.Record) (names []string) {
	for _, key := range slices.Sorted(maps.Keys(record.Hashes)) {
		name, isArm := strings.CutPrefix(key, "arms.")
		neverPlayed := record.Choice != nil && slices.Contains(record.Choice.Unplayed, name)
		if isArm && name != specs.Incumbent && !neverPlayed {
			names = append(names, name)
		}
	}
	return names
}

// candidate gathers what the ledger says of one.
func (r *Review) candidate(name string) *Candidate {
	c := &Candidate{Name: name, Hash: r.Record.Hashes["arms."+name], Verdict: r.Record.Verdict, Stamps: []string{}}
	for _, row := range r.Record.Rules {
		if row.Arm == name {
			c.Verdict = cmp.Or(row.ArmVerdict, c.Verdict)
			c.Stamps = stamp.Add(c.Stamps, row.Stamps...)
		}
	}
	proposal := r.Ledger.ProposalOf(c.Hash, r.Record.Hashes["arms."+specs.Incumbent])
	for proposal != nil && proposal.Parent < proposal.Round {
		c.Lineage = append(c.Lineage, proposal)
		proposal = r.Ledger.Proposed(proposal.Search, proposal.Parent)
	}
	for _, d := range r.Ledger.Decisions {
		if d.Hash == c.Hash {
			c.Decisions = append(c.Decisions, d)
		}
	}
	isOwn := func(j ledger.Judgement) bool { return j.End == r.decided }
	c.Others = slices.DeleteFunc(r.Ledger.Judgements(c.Hash), isOwn)
	if c.Verdict == verdict.Accepted {
		c.Hold, _ = errors.AsType[*verdict.Hold](store.Stands(r.Ledger, r.decided, name))
	}
	return c
}

func (r *Review) workshop() string { return filepath.Dir(r.Ledger.Dir) }

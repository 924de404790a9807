// Package review puts a run's evidence before a person, and records what they decide.
package review

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Review is a run that has its verdict. Close it.
type Review struct {
	*ledger.Stored
	Record     *results.Record // the ledger's, since anyone can edit a run's folder
	Candidates []*Candidate
}

// A Candidate is what a person should know of one.
type Candidate struct {
	Name, Hash string
	Verdict    verdict.Verdict
	Stamps     []string
	// Diff and Worse come from the journal, and are empty if that is gone.
	Diff      string
	Besides   string    // what differs besides the text, if anything does
	Worse     []Setback // the worst first
	Better    int
	Lineage   []*ledger.Proposal // from its own back to the first, if a search made it
	Decisions []*ledger.Decision
}

// A Setback is a case on which a candidate did worse than the incumbent, over its seeds.
type Setback struct {
	Scene, Case, Axis    string
	Incumbent, Candidate float64
	Input, Was, Now      string
	loss                 float64
}

// Open reads the run at path. arm picks one candidate, unless it is empty.
func Open(path, arm string) (*Review, error) {
	run, err := ledger.OpenRun(path)
	if err != nil {
		return nil, err
	}
	r := &Review{Stored: run}
	if err := r.read(arm); err != nil {
		_ = run.Close() // nothing was written
		return nil, err
	}
	return r, nil
}

func (r *Review) read(arm string) error {
	if r.End == nil {
		return fault.At(text.Path(r.Dir), "the ledger has no verdict for this run").Hint("finish it first; a run that is held has nothing to review")
	}
	r.Record = r.End.Record
	var names []string
	for _, key := range slices.Sorted(maps.Keys(r.Record.Hashes)) {
		name, isArm := strings.CutPrefix(key, "arms.")
		if !isArm || name == specs.Incumbent {
			continue
		}
		if names = append(names, name); arm == "" || arm == name {
			c := r.candidate(name)
			if err := r.compare(c); err != nil {
				return err
			}
			r.Candidates = append(r.Candidates, c)
		}
	}
	if len(names) == 0 {
		return fault.At(text.Path(r.Dir), "has no candidate").Hint("give a run in which one played beside the incumbent")
	} else if len(r.Candidates) == 0 {
		return fault.At(text.Path(r.Dir), "has no candidate named %q", arm).Hint("%s", text.Suggest(arm, names))
	}
	return nil
}

func (r *Review) candidate(name string) *Candidate {
	c := &Candidate{Name: name, Hash: r.Record.Hashes["arms."+name], Verdict: r.Record.Verdict, Stamps: []string{}}
	for _, row := range r.Record.Rules {
		if row.Arm != name {
			continue
		}
		c.Verdict = cmp.Or(row.ArmVerdict, c.Verdict)
		for _, stamp := range row.Stamps {
			if !slices.Contains(c.Stamps, stamp) {
				c.Stamps = append(c.Stamps, stamp)
			}
		}
	}
	for p := r.Ledger.ProposalOf(c.Hash, r.Record.Hashes["arms."+specs.Incumbent]); p != nil && p.Parent < p.Round; p = r.Ledger.Proposed(p.Search, p.Parent) {
		c.Lineage = append(c.Lineage, p)
	}
	for _, d := range r.Ledger.Decisions {
		if d.Hash == c.Hash {
			c.Decisions = append(c.Decisions, d)
		}
	}
	return c
}

func (r *Review) stored(name string) (arm results.Arm, preamble []byte) {
	for _, a := range r.Journal.Header.Arms {
		if a.Name == name {
			arm = a
		}
	}
	for _, m := range arm.Preamble {
		if m.Role != chat.System {
			preamble = append(preamble, "(example) "+m.Role+": "...)
		}
		preamble = append(preamble, strings.TrimSuffix(m.Content, "\n")+"\n"...)
	}
	return arm, preamble
}

// compare sets a candidate beside the incumbent, on the axes that say how a cell came out.
func (r *Review) compare(c *Candidate) error {
	if r.Journal.Header == nil {
		return nil
	}
	old, before := r.stored(specs.Incumbent)
	next, after := r.stored(c.Name)
	_, c.Diff, _ = strings.Cut(string(diff.Diff(specs.Incumbent, before, c.Name, after)), "\n")
	if old.Model != next.Model {
		c.Besides = "its model, which is " + text.Excerpt(next.Model) + " and not " + text.Excerpt(old.Model)
	} else if old.Frame != next.Frame {
		c.Besides = "its endpoint, params, wording, examples, harness or command"
	}
	type tally struct {
		Setback
		cells, worst float64
	}
	cases := map[[3]string]*tally{}
	err := r.Journal.Each(func(play cell.Play, scores []cell.Score) error {
		twin := play.Key
		if twin.Arm = specs.Incumbent; play.Arm != c.Name || !r.Journal.Has(twin) {
			return nil
		}
		was, earlier, err := r.Journal.Cell(twin)
		for _, a := range r.Record.Axes {
			then, now := score(a, was, earlier), score(a, play, scores)
			if a.Unbounded() || cell.BuiltIn(a.Name) || cell.KeptAxis(a.Name) || then == nil || now == nil {
				continue
			}
			key := [3]string{strings.Clone(play.Scene), strings.Clone(play.CaseID), a.Name}
			if play.CaseID == "" {
				key[1] = "seed " + text.Number(float64(play.Seed))
			}
			t := cmp.Or(cases[key], &tally{Setback: Setback{Scene: key[0], Case: key[1], Axis: a.Name}})
			loss := (*then - *now) / (a.Max - a.Min)
			if a.Better == "lower" {
				loss = -loss
			}
			if cases[key], t.cells, t.Incumbent, t.Candidate, t.loss = t, t.cells+1, t.Incumbent+*then, t.Candidate+*now, t.loss+loss; loss > t.worst {
				t.worst, t.Was, t.Now = loss, text.Excerpt(cmp.Or(was.Text, was.Reason)), text.Excerpt(cmp.Or(play.Text, play.Reason))
				if play.History < len(play.Events) {
					t.Input = text.Excerpt(play.Events[play.History].Content)
				}
			}
		}
		return err
	})
	for _, t := range cases {
		if t.Incumbent, t.Candidate, t.loss = t.Incumbent/t.cells, t.Candidate/t.cells, t.loss/t.cells; t.loss > 1e-12 {
			c.Worse = append(c.Worse, t.Setback)
		} else if t.loss < -1e-12 {
			c.Better++
		}
	}
	slices.SortFunc(c.Worse, func(a, b Setback) int {
		return cmp.Or(cmp.Compare(b.loss, a.loss), cmp.Compare(a.Scene, b.Scene), cmp.Compare(a.Case, b.Case), cmp.Compare(a.Axis, b.Axis))
	})
	return err
}

// score is the worst for a cell that failed, so that a failure shows as a setback.
func score(a verdict.Axis, play cell.Play, scores []cell.Score) *float64 {
	i := slices.IndexFunc(scores, func(s cell.Score) bool { return s.Axis == a.Name })
	if i < 0 {
		return nil
	} else if play.Status == cell.Failed || play.Overflowed || play.Leaked {
		return new(a.Worst())
	}
	return scores[i].Value
}

func (r *Review) workshop() string { return filepath.Dir(r.Ledger.Dir) }

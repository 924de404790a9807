package history

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Unfinished stands where the verdict would, for a start with no ending: the
// run is still playing, or was killed.
const Unfinished verdict.Verdict = "UNFINISHED"

// armKey comes before an arm's name, among a record's hashes.
const armKey = "arms."

// An Entry is one start with its latest ending. docs/log.md explains each field.
type Entry struct {
	Date       time.Time           `json:"date"`
	Run        string              `json:"run"`
	Kind       string              `json:"kind"`
	Question   string              `json:"question,omitempty"`
	Note       string              `json:"note,omitempty"`
	Commit     string              `json:"commit,omitempty"`
	Dirty      bool                `json:"dirty,omitempty"`
	Verdict    verdict.Verdict     `json:"verdict,omitempty"` // a try and a distillation have none
	Reason     string              `json:"reason,omitempty"`
	Stamps     []string            `json:"stamps"`
	Spec       string              `json:"spec,omitempty"`
	Gate       string              `json:"gate,omitempty"`
	Candidates []Candidate         `json:"candidates"`
	Signatures []results.Signature `json:"signatures,omitempty"`
	Decisions  []*ledger.Decision  `json:"decisions,omitempty"`
	Extensions []Extension         `json:"extensions,omitempty"`
	Axes       []verdict.Axis      `json:"-"`
}

// An Extension is one time that a run was carried on after its verdict.
type Extension struct {
	Date  time.Time `json:"date"`
	Arms  []string  `json:"arms"`
	Units int       `json:"units"` // that it added; 0 for run --continue
	// Added counts the cases that it gave the lock.
	Added int `json:"added"`
	// UnderWay is set until the run has reached its next verdict.
	UnderWay bool `json:"under_way"`
}

func extensionsOf(l *ledger.Ledger, journal string) (all []Extension) {
	underWay := ledger.UnderWay(l, journal)
	for _, x := range ledger.ExtensionsOf(l, journal) {
		all = append(all, Extension{x.Date, x.Arms, len(x.Units), len(x.Added), slices.Contains(underWay, x)})
	}
	return all
}

// A Candidate is what came of one arm. The incumbent is one only where it played alone.
type Candidate struct {
	Arm       string          `json:"arm"`
	Verdict   verdict.Verdict `json:"verdict,omitempty"`
	NotUpheld string          `json:"not_upheld,omitempty"` // why the recount no longer supports it
	Rules     []results.Row   `json:"rules"`
	Stop      *results.Stop   `json:"stop,omitempty"`
	Chosen    bool            `json:"chosen,omitempty"`
	// Unplayed is set if its turn under first_of never came. It then has no verdict.
	Unplayed bool `json:"unplayed,omitempty"`
}

func ended(l *ledger.Ledger, kind string, rec *results.Record) Entry {
	e := Entry{
		Date:       rec.Date,
		Axes:       rec.Axes,
		Run:        rec.Run,
		Kind:       kind,
		Question:   rec.Purpose.Question,
		Note:       rec.Note,
		Commit:     rec.Commit,
		Dirty:      rec.Dirty,
		Verdict:    rec.Verdict,
		Reason:     rec.Reason,
		Stamps:     append([]string{}, rec.Stamps...),
		Spec:       rec.Spec,
		Gate:       rec.Gate,
		Signatures: rec.Signatures,
	}
	for _, arm := range armsOf(rec) {
		c := Candidate{Arm: arm, Verdict: rec.Verdict, Rules: []results.Row{}, Stop: rec.StopOf(arm)}
		c.Chosen = arm == rec.Chosen
		if slices.Contains(display.Unplayed(rec), arm) {
			e.Candidates = append(e.Candidates, Candidate{Arm: arm, Rules: c.Rules, Unplayed: true})
			continue
		}
		for _, r := range rec.Rules {
			if r.Arm == arm {
				c.Verdict = cmp.Or(r.ArmVerdict, c.Verdict)
				c.Rules = append(c.Rules, r)
			}
		}
		if hold, held := errors.AsType[*verdict.Hold](store.Upheld(l, rec, arm)); held {
			c.NotUpheld = hold.Reason
		}
		e.Candidates = append(e.Candidates, c)
	}
	for _, d := range l.Decisions {
		if d.Run == rec.Run {
			e.Decisions = append(e.Decisions, d)
		}
	}
	return e
}

func fruitless(s *ledger.Search) Entry {
	return Entry{
		Date:       s.Date,
		Run:        s.Name,
		Kind:       "search",
		Question:   s.Question,
		Verdict:    verdict.NoDurableResult,
		Reason:     "it stopped " + s.Stopped + ", with no finalist",
		Stamps:     s.Stamps,
		Spec:       s.Spec,
		Candidates: []Candidate{{Arm: specs.Incumbent, Verdict: verdict.NoDurableResult, Rules: []results.Row{}}},
	}
}

// armsOf lists a record's candidates by name. A held run has no rows, so only its hashes know them.
func armsOf(rec *results.Record) (arms []string) {
	for _, key := range slices.Sorted(maps.Keys(rec.Hashes)) {
		if arm, isArm := strings.CutPrefix(key, armKey); isArm && arm != specs.Incumbent {
			arms = append(arms, arm)
		}
	}
	if len(arms) == 0 {
		return []string{specs.Incumbent}
	}
	return arms
}

// begun is all that a start says alone. It has its arms' hashes and not their names.
func begun(s *ledger.Start, names map[string]string, rehearsal bool) Entry {
	e := Entry{
		Date:   s.Date,
		Run:    s.Run,
		Kind:   s.Kind,
		Note:   s.Note,
		Commit: s.Commit,
		Dirty:  s.Dirty,
		Gate:   s.Gate,
		Stamps: []string{},
	}
	if s.Kind != ledger.Try && s.Kind != ledger.Distill {
		e.Verdict = Unfinished
	}
	if rehearsal {
		e.Stamps = append(e.Stamps, stamp.Simulated)
	}
	add := func(arm string) {
		e.Candidates = append(e.Candidates, Candidate{Arm: arm, Verdict: e.Verdict, Rules: []results.Row{}})
	}
	for _, hash := range s.Candidates {
		add(cmp.Or(names[hash], "#"+hash[:min(len(hash), 8)]))
	}
	switch {
	case s.Kind == ledger.Distill:
		add("") // it played no arm
	case len(s.Candidates) == 0:
		add(specs.Incumbent)
	}
	return e
}

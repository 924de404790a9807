// Package gates freezes decision rules before a run, and checks afterwards that
// they are still the rules that were frozen.
//
// Start with [Freeze] and [Check]. A refusal is a [verdict.Hold] that names the
// threshold or the grid that would do. The ledger's facts are handed in. The
// shipped, frozen gates lie beside this code.
package gates

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

const lockFormat = 1

// A Lock is a frozen gate.
type Lock struct {
	Format int `json:"format"`
	// ID hashes all below Sum, so freezing the same thing twice gives the same
	// lock and no new attempts. Sum binds Frozen to it.
	ID     string    `json:"id"`
	Frozen time.Time `json:"frozen"`
	Sum    string    `json:"sum"`

	Gate     string     `json:"gate"`
	Pilot    string     `json:"pilot,omitempty"`
	Standard Standard   `json:"standard"`
	Unit     specs.Unit `json:"unit"`
	Order    string     `json:"order"` // units are played in the order of their hash with this
	Attempts int        `json:"attempts"`
	Looks    int        `json:"looks,omitempty"` // if there are several
	Futility bool       `json:"futility,omitempty"`
	Rules    []Rule     `json:"rules"`
	// Cases is set for a standing gate: by scene, the hashes of those that must remain.
	Cases map[string][]string `json:"cases,omitempty"`

	// These five are the gate's.
	Running       bool          `json:"running,omitempty"`
	Predict       bool          `json:"predict,omitempty"`
	Units         int           `json:"units,omitempty"`
	FreshAttempts bool          `json:"fresh_attempts,omitempty"`
	Reuse         time.Duration `json:"reuse,omitempty"`
	// Reserve counts the frozen units that the first attempt does not plan.
	Reserve int `json:"reserve,omitempty"`
	// Rows is set for a running test that can be extended. It tells the frozen cases from those that are added later.
	Rows string `json:"rows,omitempty"`
}

// A Standard is what a run must play to be the run that was planned.
type Standard struct {
	Scenes map[string]map[string]string `json:"scenes"` // scene -> part -> hash
	Seeds  string                       `json:"seeds"`
	// Judge is the judge's hash, or "human", if there are rubrics and the spec names one.
	Judge string `json:"judge,omitempty"`
	// DoneCheck is the hash of the check that counts false_done, if the gate reads that axis.
	DoneCheck string `json:"done_check,omitempty"`
}

// A Rule is a gate's rule on a particular grid.
type Rule struct {
	Name string `json:"name"`
	// Question is set when a person must sign, and Measure when there is an axis.
	Question string        `json:"question,omitempty"`
	Measure  *verdict.Rule `json:"measure,omitempty"`
	Band     float64       `json:"band,omitempty"` // in the terms of the threshold
	Size     Size          `json:"size,omitzero"`
	// Where is the gate's, as JSON. Size is then that of the slice.
	Where string `json:"where,omitempty"`
}

// A Size is how much of a grid measures an axis, for one arm.
type Size struct {
	Cells int `json:"cells"`
	Units int `json:"units"`
	// Mixed is set when scenes with cases and scenes without both measure it.
	Mixed bool `json:"-"`
}

// LockPath is where a gate's lock lies: terse.lock for terse.cue.
func LockPath(gate string) string { return strings.TrimSuffix(gate, filepath.Ext(gate)) + ".lock" }

// idOf hashes a lock as it is stored, so that fields added later leave old locks valid.
func idOf(stored []byte) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(stored, &fields) // what does not parse gets a wrong id
	for _, name := range []string{"id", "frozen", "sum"} {
		delete(fields, name)
	}
	terms, _ := json.Marshal(fields)
	return seal.Hash(seal.Canonical(terms))
}

func (l *Lock) sum() string { return seal.Hash(l.ID, l.Frozen.UTC().Format(time.RFC3339)) }

// identify gives a finished lock its id, its time and its sum.
func (l *Lock) identify() error {
	stored, err := json.Marshal(l)
	l.ID = idOf(stored)
	l.Frozen = time.Now().UTC().Truncate(time.Second)
	l.Sum = l.sum()
	return err
}

// ReadLock reads the lock at path. One that was edited is a [verdict.Hold].
func ReadLock(path string) (*Lock, error) {
	const next = "restore it from git; only masterwork freeze writes a lock"
	content, err := text.Read(path, 1<<30)
	// A crash can leave a file of NUL bytes, and saving it again as text would not bring the lock back.
	if mistake, ok := errors.AsType[*fault.Error](err); ok && mistake.What == "is not a text file" {
		return nil, fault.At(text.Path(path), "%s", mistake.What).Hint(next)
	}
	if err != nil {
		return nil, err
	}
	l := &Lock{}
	err = json.Unmarshal([]byte(content), l)
	if l.Format > lockFormat {
		return nil, fault.Newer(text.Path(path), l.Format, lockFormat)
	}
	if err != nil || l.ID != idOf([]byte(content)) || l.Sum != l.sum() {
		return nil, hold.Because(verdict.HeldAtGate, "%s was changed since it was frozen", text.Path(path)).Next(next)
	}
	return l, nil
}

// Measured counts the rules that have an axis.
func (l *Lock) Measured() (n int) {
	for _, r := range l.Rules {
		if r.Measure != nil {
			n++
		}
	}
	return n
}

// Standing reports whether the lock is a standing gate's.
func (l *Lock) Standing() bool { return l.Cases != nil }

// onlyAdded reports whether a standing gate's scene still has every case that was frozen.
func (l *Lock) onlyAdded(scene string, grid Grid) bool {
	return l.Standing() && !slices.ContainsFunc(l.Cases[scene], func(hash string) bool {
		_, kept := slices.BinarySearch(grid.Cases[scene], hash)
		return !kept
	})
}

// Differences says how a grid departs from the lock's. None means that it is standard.
func (l *Lock) Differences(grid Grid) (found []string) {
	s, run := l.Standard, grid.Standard
	for _, name := range slices.Sorted(maps.Keys(s.Scenes)) {
		parts, present := run.Scenes[name]
		if !present {
			found = append(found, "the scene "+name+" is gone")
			continue
		}
		either := slices.AppendSeq(slices.Collect(maps.Keys(parts)), maps.Keys(s.Scenes[name]))
		for _, part := range slices.Compact(slices.Sorted(slices.Values(either))) {
			if parts[part] != s.Scenes[name][part] && (part != "cases" || !l.onlyAdded(name, grid)) {
				found = append(found, fmt.Sprintf("the %s of the scene %s changed", part, name))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(run.Scenes)) {
		if s.Scenes[name] == nil {
			found = append(found, "the scene "+name+" is new")
		}
	}
	if run.Judge != s.Judge {
		found = append(found, "the judge changed")
	}
	if run.DoneCheck != s.DoneCheck {
		found = append(found, "the done_check that counts false_done changed")
	}
	if run.Seeds != s.Seeds {
		found = append(found, fmt.Sprintf("the seeds are %s, not %s", text.Head(run.Seeds, 40), text.Head(s.Seeds, 40)))
	}
	return found
}

// Order is what shuffles the units under a gate.
func (s Standard) Order(gate *specs.Gate) string {
	return seal.Hash("order", gate.Hash, s.ScenesHash(), s.Seeds)[:16]
}

// ScenesHash hashes the scenes and not the seeds, which a pilot has of its own.
func (s Standard) ScenesHash() string {
	data, _ := json.Marshal(s.Scenes) // maps of strings always encode
	return seal.Hash(string(data))
}

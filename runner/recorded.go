package runner

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// origin says where an arm's results come from, if it is recorded and they exist yet.
func (l *line) origin(arm int) *results.Origin {
	if h := l.journal.Header; h != nil {
		if i := slices.IndexFunc(h.Arms, func(a results.Arm) bool { return a.Name == l.Arms[arm].Name }); i >= 0 {
			return h.Arms[i].Origin
		}
	}
	return l.cast.Origins()[arm]
}

// provenance holds recorded results that a gate cannot rest on. It runs before
// the grid, and again once produce has made the rest.
func (l *line) provenance() error {
	for arm := range l.Arms {
		o := l.origin(arm)
		if o == nil {
			continue
		}
		for i, axis := range l.Axes {
			if kind := o.Kinds[axis.Name]; kind != "" && kind != cell.Counted {
				l.Axes[i].Kind = kind
			}
		}
		if l.lock != nil && l.final == nil {
			if err := l.trusted(arm, o); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *line) trusted(arm int, o *results.Origin) error {
	name, allow := l.Arms[arm].Name, l.Spec.Exceptions
	for _, r := range l.gate.Rules {
		for _, s := range l.Scenes {
			if _, has := o.Kinds[r.Axis]; !has && s.Reported(r.Axis) && (arm > 0 || verdict.Test(r.Test).Paired()) {
				return held(verdict.HeldWithoutMeasurement,
					"name the axis as the results do, or pick one with select: scorer; they have "+text.List(slices.Sorted(maps.Keys(o.Kinds)), 20),
					"%s: the results of %s have no score named %s", r.Place, name, r.Axis)
			}
		}
	}
	switch {
	case l.early(o) && allow.AllowSeen == "":
		return held(verdict.HeldAtGate,
			`make the results again now that the gate is frozen; or, if you accept the stamp cases_seen, give your reason in the spec as allow_seen: "..."`,
			"the results of %s started at %s, before the gate was frozen at %s, so the rule could have been chosen to fit them",
			name, o.Started.UTC().Format(time.RFC3339), l.lock.Frozen.Format(time.RFC3339))
	case slices.Contains(o.Stamps, "self_judged") && !allow.AllowSelfJudged:
		return held(verdict.HeldAtMeasurement, "have another model judge; or accept the stamp self_judged with allow_self_judged: true in the spec",
			"the results of %s were judged by the model that was being measured", name)
	case (o.Unlike != "" || slices.Contains(o.Stamps, "nonstandard")) && !allow.AllowNonstandard:
		why := o.Unlike
		if why == "" {
			why = "their own tool says so"
		}
		return held(verdict.HeldAtMeasurement, "make them again on the standard test; or accept the stamp with allow_nonstandard: true in the spec",
			"the results of %s are nonstandard: %s", name, why)
	}
	return nil
}

// early reports whether results could have been known when the gate was frozen.
func (l *line) early(o *results.Origin) bool {
	return l.lock != nil && !o.Started.IsZero() && o.Started.Before(l.lock.Frozen)
}

// recordedStamps are the caveats that recorded arms bring with them.
func (l *line) recordedStamps() (stamps []string, allSeen bool) {
	for arm, a := range l.Arms {
		if a.Traits().Recorded {
			stamps = append(stamps, "recorded")
		}
		if o := l.origin(arm); o != nil {
			if stamps, allSeen = append(stamps, o.Stamps...), allSeen || l.early(o) || l.lock != nil && undatable(o) && l.Spec.Exceptions.AllowSeen != ""; o.Unlike != "" {
				stamps = append(stamps, "nonstandard")
			}
		}
	}
	return stamps, allSeen
}

func undatable(o *results.Origin) bool {
	return o != nil && (o.Replayed || o.Started.IsZero() && !o.Produced)
}

// undated returns the row that asks a person what a source does not say: that a
// candidate's results, and the incumbent's, came after the lock.
func (l *line) undated(candidate int, stamps []string) (rows []results.Row) {
	var names []string
	for _, arm := range []int{0, candidate} {
		if o := l.origin(arm); undatable(o) {
			names = append(names, l.Arms[arm].Name)
		}
	}
	if names == nil || l.Spec.Exceptions.AllowSeen != "" {
		return nil
	}
	rule := "started_after_lock"
	for slices.ContainsFunc(l.rules, func(r gates.Rule) bool { return r.Name == rule }) {
		rule += "_"
	}
	return []results.Row{{
		Arm: l.Arms[candidate].Name, Rule: rule, Outcome: verdict.NeedsSignature, Stamps: slices.Clone(stamps),
		Question: fmt.Sprintf("The results of %s have no start time, or came from a cache. Were they made after the gate was frozen, at %s?",
			strings.Join(names, " and "), l.lock.Frozen.Format(time.RFC3339)),
	}}
}

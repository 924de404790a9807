package admit

import (
	"maps"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// origins prefers what the journal stored, since that is what the run started on.
// players is nil until the arms are open.
func origins(arms []*arm.Arm, header *results.Header, players []cell.Player) []*results.Origin {
	found := arm.Origins(withResults(arms, players))
	if header == nil {
		return found
	}
	for n, a := range arms {
		i := slices.IndexFunc(header.Arms, func(stored results.Arm) bool { return stored.Name == a.Name })
		if i >= 0 {
			found[n] = header.Arms[i].Origin
		}
	}
	return found
}

func withResults(arms []*arm.Arm, players []cell.Player) []*arm.Arm {
	opened := slices.Clone(arms)
	for n, player := range players {
		opened[n] = arms[n].WithResults(player)
	}
	return opened
}

// WithProduced returns the terms once the arms are open, and so their benchmarks have made their results.
// header is nil for a run that has not started.
func (t *Terms) WithProduced(players []cell.Player, header *results.Header) *Terms {
	produced := *t
	produced.Plan = withArms(t.Plan, withResults(t.Plan.Arms, players))
	produced.Origins = origins(t.Plan.Arms, header, players)
	produced.takeFromOrigins()
	return &produced
}

// takeFromOrigins makes an axis judged if recorded results say that it is, and notes where they do not fit the spec.
func (t *Terms) takeFromOrigins() {
	p := *t.Plan
	p.Axes = slices.Clone(p.Axes)
	p.Warnings = slices.Clone(p.Warnings)
	for n, o := range t.Origins {
		if o == nil {
			continue
		}
		if o.Unlike == "" {
			o.Unlike = fit{t}.otherQuestions(p.Arms[n])
		}
		for i, axis := range p.Axes {
			warning := plan.Contradiction(&p, p.Arms[n], axis)
			if warning != "" && !slices.Contains(p.Warnings, warning) {
				p.Warnings = append(p.Warnings, warning)
			}
			if kind := o.Kinds[axis.Name]; kind != "" && kind != cell.Counted {
				p.Axes[i].Kind = kind
			}
		}
	}
	t.Plan = &p
}

// Provenance holds recorded results that the gate cannot rest on.
func (c *Check) Provenance() error {
	c.terms.takeFromOrigins()
	if err := c.terms.Trusted(); err != nil || c.started() {
		return err
	}
	return fit{&c.terms}.enough()
}

// Trusted is [Check.Provenance] for terms that have come to know more results.
func (t *Terms) Trusted() error {
	if t.Lock == nil || t.Final != nil {
		return nil
	}
	for n, o := range t.Origins {
		if o == nil {
			continue
		}
		if err := t.scoresEveryRule(n, o); err != nil {
			return err
		}
		if err := (fit{t}).sameDirection(n); err != nil {
			return err
		}
		if err := t.tookThisTest(t.Plan.Arms[n].Name, o); err != nil {
			return err
		}
	}
	return nil
}

func (t *Terms) scoresEveryRule(arm int, o *results.Origin) error {
	for _, r := range plan.Reads(t.Gate) {
		_, scored := o.Kinds[r.Axis]
		if scored || !needsArm(r, arm) {
			continue
		}
		for _, s := range t.Plan.Scenes {
			if !s.Reported(r.Axis) {
				continue
			}
			return hold.Because(verdict.HeldWithoutMeasurement, "%s: the results of %s have no score named %s",
				r.Place, t.Plan.Arms[arm].Name, r.Axis).
				Next(WaysNow(t).toScore(r.Axis, o))
		}
	}
	return nil
}

func (w Ways) toScore(axis string, o *results.Origin) string {
	theirs := "they have " + text.List(slices.Sorted(maps.Keys(o.Kinds)), 20)
	if o.Produced {
		// The scores have been shown, so one that was picked now could be the luckiest.
		return theirs + ", so " + w.makeAgain(o, "with a score named "+axis)
	}
	return theirs + `. If the spec reports only this axis, pick its score with select: scorer: "NAME" on the arm` +
		"\nor " + w.makeAgain(o, "with a score named "+axis)
}

// makeAgain is the way to other results. Those in a file have spent nothing, but a benchmark has had its try.
func (w Ways) makeAgain(o *results.Origin, how string) string {
	if !o.Produced {
		return "make the results again " + how + ", then " + runAgain + ". This hold spends no attempt"
	}
	return "change the benchmark's command or its files, so that it makes the results " + how + ". " +
		w.AfterArmChange()
}

func (t *Terms) tookThisTest(name string, o *results.Origin) error {
	allow := t.Exceptions()
	if t.StartedBeforeLock(o) && allow.AllowSeen == "" {
		return hold.Because(verdict.HeldAtGate, "the results of %s started at %s, before the gate was frozen at %s, "+
			"so the rule could have been chosen to fit them",
			name, o.Started.UTC().Format(time.RFC3339), t.Lock.Frozen.Format(time.RFC3339)).
			Next(WaysNow(t).makeAgain(o, "after that time") +
				"\nor a person may accept the stamp cases_seen, " +
				`with their reason in the spec as allow_seen: "..."`)
	}
	if slices.Contains(o.Stamps, stamp.SelfJudged) && !allow.AllowSelfJudged {
		return hold.Because(verdict.HeldAtMeasurement,
			"the results of %s were judged by the model that was being measured%s", name, selfJudgedNote(o)).
			Next(WaysNow(t).makeAgain(o, "with another model as judge") +
				"\nor a person may accept the stamp self_judged with allow_self_judged: true in the spec")
	}
	unlike := o.Unlike
	if unlike == "" && slices.Contains(o.Stamps, stamp.Nonstandard) {
		unlike = "their own tool says so"
	}
	if unlike != "" && !allow.AllowNonstandard {
		return hold.Because(verdict.HeldAtMeasurement, "the results of %s are nonstandard: %s", name, unlike).
			Next(WaysNow(t).makeAgain(o, "on the standard test, the same for every arm") +
				"\nor a person may accept the stamp nonstandard with allow_nonstandard: true in the spec")
	}
	return nil
}

// StartedBeforeLock reports whether results could have been known when the gate was frozen.
func (t *Terms) StartedBeforeLock(o *results.Origin) bool {
	return t.Lock != nil && !o.Started.IsZero() && o.Started.Before(t.Lock.Frozen)
}

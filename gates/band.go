package gates

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Variance is the variance of one cell's value under a rule: from the pilot,
// or with a nil pilot the ceiling.
func Variance(m verdict.Rule, pilot *results.Pilot) (float64, error) {
	v := m.Pull() * m.Pull()
	if span := m.Axis.Max - m.Axis.Min; !m.Axis.Unbounded() {
		v = span * span / 2
	}
	if m.Axis.Pairwise {
		// A pilot has one arm, and so no pair.
		pilot = nil
		if m.Test.Paired() {
			v *= 2 // what one reply wins the other loses, so the two arms' scores are not independent
		}
	}
	// With k tries of n seeds, a case's value varies by at most k/n of what one outcome of k tries does.
	// That in turn is at most k times the variance of one try.
	tries := float64(max(1, m.Axis.Pass.Tries()))
	if pilot != nil {
		var cases [][]float64
		for _, scores := range pilot.Repeats[m.Axis.Name] {
			scores = slices.Clone(scores)
			if m.Axis.Unbounded() {
				for i, x := range scores {
					scores[i] = math.Log(x + m.Axis.Epsilon)
				}
			}
			cases = append(cases, scores)
		}
		measured, err := bands.PilotVariance(cases, m.Pull())
		if err != nil {
			return 0, err
		}
		if tries*measured < v || m.Axis.Unbounded() {
			v = tries * measured
		}
	}
	v *= tries
	if !m.Test.Paired() {
		v /= 2
	}
	return v, nil
}

// Band is a rule's band for that variance on a grid, in the terms of its threshold.
func Band(m verdict.Rule, variance float64, size Size) float64 {
	band := bands.Band(variance, m.Pull(), size.Cells, size.Units)
	switch {
	case !m.Axis.Unbounded():
	case m.Test == verdict.Beats, m.Test == verdict.BeatsBy:
		band = -math.Expm1(-band)
	case m.Test == verdict.HoldsWithin:
		band = math.Expm1(band)
	default:
		band = math.Expm1(band) * (m.Threshold + m.Axis.Epsilon)
	}
	// Machines differ in the last digits, and the lock's id must not.
	band, _ = strconv.ParseFloat(strconv.FormatFloat(band, 'g', 10, 64), 64)
	return band
}

// Suggest is a threshold for that band: half as much again, rounded up, since a
// gain the size of the band is found only about half the time. It is 0 if the
// axis has no room for one.
func Suggest(m verdict.Rule, band float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10(1.5*band))-1)
	threshold, _ := strconv.ParseFloat(strconv.FormatFloat(math.Ceil(1.5*band/step)*step, 'g', 3, 64), 64)
	m.Threshold = threshold
	if outOfReach(m) != "" {
		return 0
	}
	return threshold
}

// UnchangedPasses is about how often an arm that has not changed would pass a
// holds_within rule.
func UnchangedPasses(m verdict.Rule, variance float64, size Size, attempts int) float64 {
	boundary, _ := m.Lines()
	alpha, _ := bands.Levels(1, 1, attempts, 1)
	room := -boundary - m.Pull()/float64(size.Units)
	return distuv.UnitNormal.CDF(room/math.Sqrt(variance/float64(size.Cells)) - distuv.UnitNormal.Quantile(1-alpha))
}

func (r *Rule) fit(written specs.Rule, pilot *results.Pilot, t test, spec string) error {
	m := *r.Measure
	amount := func(x float64) string { return conclude.Amount(x, m.Axis.Unbounded() && m.Test.Paired()) }
	if why := outOfReach(m); why != "" {
		return hold.Because(verdict.HeldAtGate, "%s: this rule would always pass or always fail: %s %s %s",
			written.Place, m.Test, amount(m.Threshold), why).
			Next("choose a threshold inside the axis's range")
	}
	variance, err := Variance(m, pilot)
	if err != nil {
		// On the same seeds, band would only read the stored run again.
		return hold.Because(verdict.HeldAtGate, "%s: the pilot has no repeated scores of %s",
			written.Place, m.Axis.Name).
			Next("take the pilot out of the gate; or, if the incumbent is now scored on that axis, " +
				"run the pilot again: " +
				text.Command("band", text.Path(spec), "--seeds", strconv.Itoa(seedsOf(pilot)+1)))
	}
	cannotFire := r.cannotFire(t, 0)
	if r.Size.Units == 0 {
		return cannotFire
	}
	r.Band = Band(m, variance, r.Size)
	quoted := written.Band.Value > 0
	if quoted {
		r.Band = written.Band.Value
		r.Question = fmt.Sprintf("Is the quoted band of %s right? Nobody can recompute it.", amount(r.Band))
	}
	// The band plans a grid that cannot grow. A running test can be extended, and so needs no pilot.
	mustClearBand := !t.running && (m.Test == verdict.BeatsBy || m.Test == verdict.HoldsWithin)
	if !mustClearBand || m.Threshold > r.Band {
		if cannotFire != nil {
			return cannotFire
		}
		return nil
	}

	band := amount(r.Band)
	if band == amount(m.Threshold) && r.Band > m.Threshold {
		band = "just over " + band
	}
	var ways []string
	if suggested := Suggest(m, r.Band); suggested > 0 {
		ways = append(ways, fmt.Sprintf("raise it above %s (%s is suggested)", amount(r.Band), amount(suggested)))
	}
	if quoted {
		ways = append(ways, "remove the quoted band, so that masterwork computes the band")
	} else {
		perUnit := float64(r.Size.Cells) / float64(r.Size.Units)
		enough := 1 + sort.Search(1e9, func(n int) bool {
			return Band(m, variance, Size{Cells: int(float64(n+1) * perUnit), Units: n + 1}) < m.Threshold
		})
		ways = append(ways, fmt.Sprintf("grow %s to %d units or more", r.testedOn(), max(enough, t.unitsToFire(m))))
		if pilot == nil && !m.Axis.Pairwise {
			ways = append(ways, "measure a narrower band with a pilot: "+text.Command("band", text.Path(spec)))
		}
	}
	if m.Test == verdict.BeatsBy {
		ways = append(ways, `ask only for beats: "noise"`)
	}
	return hold.Because(verdict.HeldAtGate,
		"%s: %s %s lies inside its own noise: on %s the band is %s, so sampling alone moves the result that far",
		written.Place, m.Test, amount(m.Threshold), text.Count(r.Size.Units, "unit"), band).
		Next(strings.Join(ways, "; or "))
}

// testedOn names what a rule's units are counted in.
func (r Rule) testedOn() string {
	if r.Where != "" {
		return "the rule's slice"
	}
	return "the grid"
}

func seedsOf(pilot *results.Pilot) (seeds int) {
	for _, cases := range pilot.Repeats {
		for _, scores := range cases {
			seeds = max(seeds, len(scores))
		}
	}
	return seeds
}

// outOfReach says why no grid could both pass and fail a rule, or returns "".
func outOfReach(m verdict.Rule) string {
	scale := m.Scale()
	boundary, target := m.Lines()
	pastTheTop := !(target <= scale.Hi) || math.IsInf(target, 1) || boundary >= scale.Hi
	zeroOrLess := m.Axis.Unbounded() && m.Threshold <= 0
	switch {
	case pastTheTop, zeroOrLess && m.Test == verdict.AtMost:
		return "could never be shown, on any grid"
	case boundary <= scale.Lo, zeroOrLess && m.Test == verdict.AtLeast:
		return "could never fail"
	}
	return ""
}

// cannotFire holds a rule that no result could pass. leftOut counts the grid's units that are not played.
func (r Rule) cannotFire(t test, leftOut int) *verdict.Hold {
	m := *r.Measure
	needed := t.unitsToFire(m)
	if r.Size.Units >= needed {
		return nil
	}
	next := fmt.Sprintf("grow %s to %d units or more", r.testedOn(), needed+leftOut)
	if r.Size.Cells > r.Size.Units {
		next += " (more seeds add no units, and cases with the same input or row count as one unit)"
	}
	next += t.wayToLoosen(m, r.Size.Units)
	return hold.Because(verdict.HeldAtGate, "the rule %s could never pass on %s: "+
		"even the best possible result needs %d",
		r.Name, text.Count(r.Size.Units, "unit"), needed).
		Next(next)
}

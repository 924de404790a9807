package verdict

import (
	"math"

	"github.com/masterwork/masterwork/bands"
)

// An Axis is one measured quality.
type Axis struct {
	Name   string  `json:"name"`
	Kind   string  `json:"kind"`   // counted or judged
	Better string  `json:"better"` // higher or lower
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Binary bool    `json:"binary,omitempty"`
	// Pass is set on an axis where a case's value is not the mean of its seeds.
	Pass Pass `json:"pass,omitzero"`
	// Epsilon is set on an unbounded axis, which has no Min and Max and is
	// compared on the scale ln(value+Epsilon).
	Epsilon float64 `json:"epsilon,omitempty"`
	// FromServer is set on cache_share and first_token_seconds, unless a scene's own check has the name.
	FromServer bool `json:"from_server,omitempty"`
	// Pairwise is set on an axis with prefer. Only a candidate's cell has a score there: its share of the votes,
	// from 0 to 1. The incumbent has the rest, so their difference is the mean vote, from -1 to 1.
	Pairwise bool `json:"pairwise,omitempty"`
}

// Unbounded reports whether the axis has no largest value.
func (a Axis) Unbounded() bool { return a.Epsilon > 0 }

// Range is every value that the axis can take.
func (a Axis) Range() Span {
	if a.Unbounded() {
		return Span{0, math.Inf(1)}
	}
	return Span{a.Min, a.Max}
}

// Worst is the value that nobody wants.
func (a Axis) Worst() float64 {
	worst, _ := a.ends(a.Range())
	return worst
}

func (a Axis) ends(s Span) (worst, best float64) {
	if a.sign() < 0 {
		return s.High, s.Low
	}
	return s.Low, s.High
}

func (a Axis) sign() float64 {
	if a.Better == "lower" {
		return -1
	}
	return 1
}

// A Test is what a rule asks of its axis. Its value is the gate's own word.
type Test string

// The tests.
const (
	Beats       Test = "beats"
	BeatsBy     Test = "beats_by"
	HoldsWithin Test = "holds_within"
	AtLeast     Test = "at_least"
	AtMost      Test = "at_most"
	// Slices is that of the rows which a gate's slices add to a verdict. No [Rule] has it.
	Slices Test = "slices"
)

// Paired reports whether the test compares a candidate with the incumbent.
func (t Test) Paired() bool { return t != AtLeast && t != AtMost }

// A Rule is a test of one axis.
type Rule struct {
	Axis Axis `json:"axis"`
	Test Test `json:"test"`
	// Threshold is the gain, margin, floor or ceiling as the gate states it.
	// A gain or margin on an unbounded axis is a fraction: 0.2 for "20%".
	Threshold float64 `json:"threshold"`
	Clip      float64 `json:"clip,omitempty"` // 0 for none
}

// Typical reports whether the rule tests the typical unit and not the mean.
func (r Rule) Typical() bool { return r.Clip > 0 || r.Axis.Unbounded() }

// sign is +1 where a larger measurement helps the rule, else -1.
func (r Rule) sign() float64 {
	switch r.Test {
	case AtLeast:
		return 1
	case AtMost:
		return -1
	default:
		return r.Axis.sign()
	}
}

// Scale is the range of a unit's value, turned so that larger is better.
func (r Rule) Scale() bands.Scale {
	a, s := r.Axis, bands.Scale{Clip: math.Inf(1)}
	switch {
	case a.Unbounded():
		s = bands.Scale{Lo: math.Inf(-1), Hi: math.Inf(1), Clip: math.Ln2}
	case r.Test.Paired():
		s.Lo, s.Hi = a.Min-a.Max, a.Max-a.Min
	case r.Test == AtLeast:
		s.Lo, s.Hi = a.Min, a.Max
	default:
		s.Lo, s.Hi = -a.Max, -a.Min
	}
	if r.Clip > 0 {
		s.Clip = r.Clip
	}
	return s
}

// Pull is the most that one unit can move the rule.
func (r Rule) Pull() float64 {
	span := r.Axis.Range()
	return min(span.High-span.Low, r.Scale().Clip)
}

// Lines returns, on the rule's [Rule.Scale], the boundary that the truth must
// be shown to clear and the target that the estimate must reach.
func (r Rule) Lines() (boundary, target float64) {
	switch r.Test {
	case Beats:
		return 0, 0
	case BeatsBy:
		return 0, r.change(r.sign() * r.Threshold)
	case HoldsWithin:
		line := r.change(-r.sign() * r.Threshold)
		return line, line
	default:
		line := r.level(r.Threshold)
		return line, line
	}
}

// level puts one arm's measurement on the rule's scale.
func (r Rule) level(value float64) float64 {
	if r.Axis.Unbounded() {
		value = math.Log(value + r.Axis.Epsilon)
	}
	return r.sign() * value
}

// change puts a difference, or a relative change, on the rule's scale.
func (r Rule) change(by float64) float64 {
	if r.Axis.Unbounded() {
		by = math.Log1p(by)
	}
	return r.sign() * by
}

// Plain brings a value back from the rule's scale: to candidate minus incumbent,
// to a relative change on an unbounded axis, or to the axis's own level.
func (r Rule) Plain(x float64) float64 {
	x = r.sign()*x + 0 // adding zero turns -0 into 0
	switch {
	case !r.Axis.Unbounded():
		return x
	case r.Test.Paired():
		return math.Expm1(x)
	}
	return max(0, math.Exp(x)-r.Axis.Epsilon)
}

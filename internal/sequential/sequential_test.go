package sequential

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/verdict"
)

type vector struct {
	Name, Op string
	Input    struct {
		Pattern                       []float64
		Length, Units                 int
		Futility                      bool
		Boundary, Target, W, M, Alpha float64
		Lo, Hi, Clip                  *float64
		Accept                        float64 `json:"alpha_accept"`
		Reject                        float64 `json:"alpha_reject"`
	}
	Expected struct {
		Verdict             verdict.Verdict
		Futile              bool
		Units               int
		Lower, Upper, Value float64
	}
	Tolerance float64 `json:"abs_tolerance"`
}

func (v vector) plan() Plan {
	orInfinite := func(x *float64, sign int) float64 {
		if x == nil {
			return math.Inf(sign)
		}
		return *x
	}
	in := v.Input
	scale := bands.Scale{Lo: orInfinite(in.Lo, -1), Hi: orInfinite(in.Hi, 1), Clip: orInfinite(in.Clip, 1)}
	return Plan{in.Units, in.Boundary, in.Target, scale, in.W, in.Accept, in.Reject}
}

func (v vector) values() []float64 {
	return slices.Repeat(v.Input.Pattern, v.Input.Length)[:v.Input.Length]
}

func (v vector) checkDecision(t *testing.T) {
	p, values := v.plan(), v.values()
	test, units, futile := NewTest(p), 0, false
	for units < len(values) && test.Outcome() == verdict.Unresolved && !futile {
		test.Add(values[units], values[units])
		units++
		due := v.Input.Futility && slices.Contains(Checks(p.Units), units)
		futile = due && test.Outcome() == verdict.Unresolved && p.Chance(values[:units]) < FutileBelow
	}
	assert.Equal(t, v.Expected.Verdict, test.Outcome())
	assert.Equal(t, v.Expected.Futile, futile)
	assert.Equal(t, v.Expected.Units, units)
	lower, upper := test.Bounds()
	assert.InDelta(t, v.Expected.Lower, lower, v.Tolerance)
	assert.InDelta(t, v.Expected.Upper, upper, v.Tolerance)
}

func TestVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/vectors2.json")
	require.NoError(t, err)
	var file struct{ Cases []vector }
	require.NoError(t, json.Unmarshal(data, &file))
	checks := map[string]func(vector, *testing.T){
		"decide": vector.checkDecision,
		"log_wealth": func(v vector, t *testing.T) {
			b := newBet(v.plan(), v.Input.M, v.Input.Alpha)
			for _, x := range v.values() {
				b.add(x)
			}
			assert.InDelta(t, v.Expected.Value, b.best, v.Tolerance)
		},
		"chance": func(v vector, t *testing.T) {
			p := v.plan()
			p.Scale.Lo, p.Scale.Hi = -1, 1
			assert.InDelta(t, v.Expected.Value, p.Chance(v.values()), v.Tolerance)
		},
	}
	checked := 0
	for _, v := range file.Cases {
		// The other two are of judges and of pass^k.
		if check := checks[v.Op]; check != nil {
			checked++
			t.Run(v.Name, func(t *testing.T) { check(v, t) })
		}
	}
	assert.Equal(t, 17, checked)
}

var (
	binary    = verdict.Axis{Better: "higher", Max: 1}
	unbounded = verdict.Axis{Better: "lower", Epsilon: 1}
)

func TestUnitsToFire(t *testing.T) {
	units := func(test verdict.Test, threshold, value float64) int {
		return PlanOf(verdict.Rule{Axis: binary, Test: test, Threshold: threshold}, 0, 0.025, 0.025).UnitsToFire(value)
	}
	assert.Equal(t, 6, units(verdict.Beats, 0, 1))
	assert.Equal(t, 40, units(verdict.HoldsWithin, 0.1, 0))
	assert.Equal(t, 81, units(verdict.HoldsWithin, 0.05, 0))
}

func TestAnAbsentScoreOnAnUnboundedAxisCountsAgainstBothVerdicts(t *testing.T) {
	rule := verdict.Rule{Axis: unbounded, Test: verdict.Beats}
	exact := func(x float64) verdict.Span { return verdict.Span{Low: x, High: x} }
	decide := func(units ...verdict.Unit) verdict.Decision {
		return Decide(rule, PlanOf(rule, 100, 0.025, 0.025), slices.Repeat(units, 100/len(units)))
	}
	cheaper := verdict.Unit{Candidate: exact(50), Incumbent: exact(100)}
	absent := verdict.Unit{Candidate: unbounded.Range(), Incumbent: exact(100)}
	assert.Equal(t, verdict.Accepted, decide(cheaper).Outcome)
	assert.Equal(t, verdict.Unresolved, decide(absent).Outcome)
	assert.Equal(t, verdict.Unresolved, decide(absent, cheaper).Outcome)
	mostly := decide(absent, cheaper, cheaper, cheaper, cheaper, cheaper, cheaper, cheaper, cheaper, cheaper)
	assert.Equal(t, verdict.Accepted, mostly.Outcome)
	assert.Less(t, mostly.High, 0.0)
}

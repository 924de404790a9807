package report

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// armsAt is a record in which the incumbent costs 1. Each pair is a candidate's difference and its cost.
func armsAt(better string, pairs ...[2]float64) *results.Record {
	rec := &results.Record{Axes: []verdict.Axis{{Name: "score", Better: better}}}
	for i, pair := range pairs {
		arm, gain := fmt.Sprint("arm", i), pair[0]
		rec.Rules = append(rec.Rules,
			results.Row{Arm: arm, Axis: "score", Scale: conclude.Difference, Estimate: &gain, Low: new(gain - 0.1), High: new(gain + 0.1)},
			results.Row{Arm: arm, Axis: "cost", Incumbent: new(1.0), Candidate: &pair[1]})
	}
	return rec
}

func TestTheFrontIsTheArmsThatNoOtherBeatsOnBoth(t *testing.T) {
	for better, want := range map[string][]string{"higher": {"arm0", "arm1", "arm2", "arm4"}, "lower": {"arm0"}} {
		rec := armsAt(better, [2]float64{-0.2, 0.1}, [2]float64{0, 0.5}, [2]float64{0, 0.5}, [2]float64{-0.1, 0.5}, [2]float64{0.1, 3})
		var front []string
		for _, p := range newChart(rec, display.NewOverview(rec)).Points {
			if p.OnFront {
				front = append(front, p.arm.Arm)
			}
		}
		require.Equal(t, want, front, better)
	}
}

func TestEveryArmIsInTheFrameWithALabelOfItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pairs := make([][2]float64, rapid.IntRange(2, 8).Draw(t, "candidates"))
		for i := range pairs {
			pairs[i] = [2]float64{rapid.Float64Range(-1, 1).Draw(t, "gain"), rapid.SampledFrom([]float64{0, 1e-7, 0.3, 1, 1, 900}).Draw(t, "cost")}
		}
		rec := armsAt("higher", pairs...)
		c := newChart(rec, display.NewOverview(rec))
		require.NotEmpty(t, c.XTicks)
		for i, p := range c.Points {
			require.True(t, frame.holds(box{p.X, p.Y, p.X, p.Y}), p)
			require.NotNil(t, p.Caption)
			for _, other := range c.Points[:i] {
				require.False(t, p.Caption.Box.overlaps(other.Caption.Box))
			}
		}
	})
}

func TestMarkupAmongManyArmsStaysText(t *testing.T) {
	const markup = "<img src=x>|"
	rec := armsAt("higher", [2]float64{0.1, 2}, [2]float64{0.2, 3})
	rec.Rules[0].Arm, rec.Rules[1].Arm, rec.Chosen = markup, markup, markup
	rec.Slices = []results.Slice{conclude.Slice(rec.Rules[0], markup, markup, results.ShownWorse)}
	rec.Preferences = []results.Preference{{Arm: markup, Axis: markup, Stamps: []string{markup}}}
	rec.Audits = []results.Audit{{Arm: markup, Axis: markup}}
	run := &Run{Dir: t.TempDir(), Record: rec}
	html, err := HTML(run)
	require.NoError(t, err)
	for _, out := range []string{string(html), string(Markdown(run))} {
		require.Contains(t, out, "&lt;img")
		require.NotContains(t, out, "<img")
	}
	require.NotContains(t, string(Markdown(run)), "&gt;|")
}

func TestVotesAreSetAgainstTheRestOfThem(t *testing.T) {
	var tasks []*task
	for _, share := range []float64{1, 0.75, 0.5, 0} {
		tasks = append(tasks, &task{Plays: map[int]*played{0: {}, 1: {Scores: map[int]float64{0: share}}}})
	}
	row, _ := compare(tasks, 1, 0, verdict.Axis{Pairwise: true})
	require.Equal(t, sceneRow{Incumbent: "0.438", Candidate: "0.562", Difference: "+0.125", Pairs: 4, Better: 2, Worse: 1}, row)
}

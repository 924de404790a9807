package verdict

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/bands"
)

var runs = flag.Int("runs", 2000, "simulated runs for each world and size")

// A world draws one arm's score on a unit of some difficulty. In each, the two
// arms have the same mean, and the scores lie in [0, 0.95].
type world func(r *rand.Rand, candidate bool, difficulty float64) float64

func coin(r *rand.Rand, p float64) float64 {
	if r.Float64() < p {
		return 0.95
	}
	return 0
}

func bernoulli(p float64) world {
	return func(r *rand.Rand, _ bool, _ float64) float64 { return coin(r, p) }
}

// crashing is a little better nearly always, and now and then scores nothing.
func crashing(rate float64) world {
	return func(r *rand.Rand, candidate bool, _ float64) float64 {
		if candidate {
			return coin(r, 1-rate)
		}
		return 0.95 * (1 - rate)
	}
}

var nullWorlds = map[string]world{
	"coin 0.5": bernoulli(0.5), "coin 0.9": bernoulli(0.9), "coin 0.1": bernoulli(0.1),
	"crashes 2%": crashing(0.02), "crashes 5%": crashing(0.05), "crashes 15%": crashing(0.15), "crashes 45%": crashing(0.45),
	"uniform": func(r *rand.Rand, _ bool, _ float64) float64 { return 0.95 * r.Float64() },
	"skewed": func(r *rand.Rand, candidate bool, _ float64) float64 {
		if candidate {
			return 0.95 * (1 - math.Pow(r.Float64(), 4)) // a mean of 0.8, with a long lower tail
		}
		return 0.95 * (0.7 + 0.2*r.Float64())
	},
	"clustered": func(r *rand.Rand, _ bool, difficulty float64) (mean float64) {
		for range 5 {
			mean += coin(r, difficulty) / 5
		}
		return mean
	},
	"opposite strengths": func(r *rand.Rand, candidate bool, difficulty float64) float64 {
		if candidate {
			return coin(r, difficulty)
		}
		return coin(r, 1-difficulty)
	},
	"jackpot for the incumbent": func(r *rand.Rand, candidate bool, _ float64) float64 {
		if candidate {
			return 0.95 * 0.1
		}
		return coin(r, 0.1)
	},
}

// accepted is the share of runs that a rule accepts. It asks the rule's own
// decision, and skips only the interval.
func accepted(t *testing.T, rule Rule, n int, draw func(*rand.Rand) Unit) float64 {
	r, units, count := rand.New(rand.NewPCG(uint64(n), 7)), make([]Unit, n), 0
	for range *runs {
		for i := range units {
			units[i] = draw(r)
		}
		trial, err := rule.try(units)
		require.NoError(t, err)
		if trial.decision(bands.Alpha, bands.Alpha).Outcome == Accepted {
			count++
		}
	}
	return float64(count) / float64(*runs)
}

func TestFalseAcceptsStayAtOrBelowTheirRate(t *testing.T) {
	const margin = 0.05
	allowed := bands.Alpha + 3*math.Sqrt(bands.Alpha*(1-bands.Alpha)/float64(*runs))
	for _, n := range []int{3, 6, 12, 24, 48, 200} {
		var worst [2]float64
		for name, w := range nullWorlds {
			// Under holds, the candidate is worse by exactly the margin.
			for i, rule := range []Rule{{Axis: share, Test: Beats}, {Axis: share, Test: HoldsWithin, Threshold: margin}} {
				rate := accepted(t, rule, n, func(r *rand.Rand) Unit {
					difficulty := r.Float64()
					return pairs(1, w(r, true, difficulty), w(r, false, difficulty)+rule.Threshold)[0]
				})
				require.LessOrEqual(t, rate, allowed, "%s, %s, %d units", name, rule.Test, n)
				worst[i] = max(worst[i], rate)
			}
		}
		t.Logf("%3d units: worst false accepts %.2f%% (beats), %.2f%% (holds)", n, 100*worst[0], 100*worst[1])
		if n == 200 {
			require.Greater(t, worst[0], 0.01, "the worlds must press on the limit")
		}
	}
}

func TestTwiceTheThresholdIsFound(t *testing.T) {
	const discordant, gain = 0.30, 0.162
	power := accepted(t, Rule{Axis: share, Test: BeatsBy, Threshold: 0.081}, 200, func(r *rand.Rand) Unit {
		switch u := r.Float64(); {
		case u < (discordant+gain)/2:
			return pairs(1, 1, 0)[0]
		case u < discordant:
			return pairs(1, 0, 1)[0]
		}
		return pairs(1, 1, 1)[0]
	})
	t.Logf("accepted %.1f%% of the time", 100*power)
	require.GreaterOrEqual(t, power, 0.95)
}

func TestLooksSaveCellsAndKeepTheErrorRate(t *testing.T) {
	const n, looks, variance, threshold = 200, 4, 0.3, 0.081
	rule := Rule{Axis: share, Test: BeatsBy, Threshold: threshold}
	for times, most := range map[float64]float64{0: 1, 2: 0.70, 3: 0.45} {
		gain, r := times*threshold, rand.New(rand.NewPCG(1, 7))
		discordant := variance + gain*gain
		var used, accepts float64
		for range *runs {
			var units []Unit
			for look, outcome := 1, Unresolved; look <= looks && outcome == Unresolved; look++ {
				for range n / looks {
					u := r.Float64()
					units = append(units, pairs(1, map[bool]float64{true: 1}[u < (discordant+gain)/2], map[bool]float64{true: 1}[u >= (discordant+gain)/2 && u < discordant])...)
				}
				trial, err := rule.try(units)
				require.NoError(t, err)
				if outcome = trial.decision(bands.Levels(look, looks, 1, 1)).Outcome; outcome == Accepted {
					accepts++
				}
			}
			used += float64(len(units)) / n
		}
		used, accepts = used/float64(*runs), accepts/float64(*runs)
		t.Logf("at %v times the threshold: %.1f%% of the grid used, %.2f%% accepted", times, 100*used, 100*accepts)
		require.LessOrEqual(t, used, most)
		if gain == 0 {
			require.LessOrEqual(t, accepts, bands.Alpha)
		}
	}
}

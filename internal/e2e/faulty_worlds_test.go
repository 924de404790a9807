package e2e

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

var faultyRuns = flag.Int("runs", 12, "whole runs for each world of faults")

// A faultyWorld is a model with faults, and a user who goes on after every hold.
type faultyWorld struct {
	name  string
	cases int
	// gain is how much more often the candidate is right.
	gain float64
	// fault says what becomes of a reply. luck is a number from 0 to 1 that is new for each request.
	fault func(candidate, right bool, luck float64) mishap
	// policy is in the spec from the start. afterHold is added to it at the first hold.
	policy, afterHold string
	kills             int
}

// hits gives a mishap to a share of one arm's right or wrong replies.
func hits(candidate, right bool, share float64, m mishap) func(bool, bool, float64) mishap {
	return func(isCandidate, isRight bool, luck float64) mishap {
		if isCandidate == candidate && isRight == right && luck < share {
			return m
		}
		return none
	}
}

func wrongOnes(share float64, m mishap) func(bool, bool, float64) mishap {
	return hits(true, false, share, m)
}

func either(faults ...func(bool, bool, float64) mishap) func(bool, bool, float64) mishap {
	return func(candidate, right bool, luck float64) mishap {
		for _, fault := range faults {
			if m := fault(candidate, right, luck); m != none {
				return m
			}
		}
		return none
	}
}

func incumbents(share float64, m mishap) func(bool, bool, float64) mishap {
	return either(hits(false, true, share, m), hits(false, false, share, m))
}

func atRandom(share float64, m mishap) func(bool, bool, float64) mishap {
	return either(incumbents(share, m), hits(true, true, share, m), wrongOnes(share, m))
}

// In these worlds the arms are equal.
var nullWorlds = []faultyWorld{
	{name: "no fault", fault: either()},
	{name: "30% of the candidate's wrong replies are cut", fault: wrongOnes(0.3, cut)},
	{name: "90% of them get a 502", fault: wrongOnes(0.9, badGateway)},
	{name: "50% of them get an unknown 4xx", fault: wrongOnes(0.5, unknown4xx)},
	{name: "30% of the incumbent's right replies get a 502", fault: hits(false, true, 0.3, badGateway)},
	{name: "30% of wrong ones get a 502, and 3% of all", fault: either(wrongOnes(0.3, badGateway), atRandom(0.03, badGateway))},
	{name: "30% of wrong ones are cut, and the run is killed 3 times", fault: wrongOnes(0.3, cut), kills: 3},
	{name: "the run is interrupted on 10% of wrong ones", fault: wrongOnes(0.1, interrupted)},
	{name: "50% of wrong ones fail, under redraw", fault: wrongOnes(0.5, failure), policy: `on_failure: "redraw"`},
	{name: "20% of the incumbent's cells fail, then worst", fault: incumbents(0.2, failure), afterHold: `on_failure: "worst"`},
	{
		name:      "50% of wrong ones and 20% of the incumbent's fail, then redraw",
		fault:     either(wrongOnes(0.5, failure), incumbents(0.2, failure)),
		afterHold: `on_failure: "redraw"`,
	},
	{name: "50% of wrong ones are lost, then allow_missing", fault: wrongOnes(0.5, unknown4xx), afterHold: "allow_missing: 1000"},
}

// tally counts the runs of one world.
type tally struct {
	runs, accepted, warned int
	// uncharged adds the runs that only the charge for redraws kept from acceptance.
	uncharged int
}

func (c tally) share(n int) float64 { return float64(n) / float64(c.runs) }

func (c *tally) add(record *results.Record) {
	c.runs++
	if record.Verdict == verdict.Accepted {
		c.accepted++
	}
	if record.Verdict == verdict.Accepted || record.KeptByRedraws != nil {
		c.uncharged++
	}
	if slices.ContainsFunc(record.Warnings, func(w string) bool { return strings.Contains(w, "redraws") }) {
		c.warned++
	}
}

// playWorld makes whole runs through the real runner, many at once since each waits between its tries.
// It also returns the warnings of each run that was accepted.
func playWorld(t *testing.T, w faultyWorld) (c tally, onAccepted []string) {
	template := frozenWorkshop(t, w)
	var mu sync.Mutex
	var runs errgroup.Group
	runs.SetLimit(24)
	for seed := range *faultyRuns {
		runs.Go(func() error {
			record, err := playToVerdict(t.Context(), w, template, seed)
			if err != nil {
				return fmt.Errorf("seed %d: %w", seed, err)
			}
			mu.Lock()
			defer mu.Unlock()
			c.add(record)
			if record.Verdict == verdict.Accepted {
				onAccepted = append(onAccepted, strings.Join(record.Warnings, "\n"))
			}
			return nil
		})
	}
	require.NoError(t, runs.Wait())
	t.Logf("accepted %5.2f%%, without the charge %6.2f%%, warned of redraws %6.2f%%, in %d runs",
		100*c.share(c.accepted), 100*c.share(c.uncharged), 100*c.share(c.warned), c.runs)
	return c, onAccepted
}

// mostByChance is the most acceptances that a true rate of 2.5% gives in all but one in a thousand tests.
func mostByChance(runs int) (most int) {
	const rate = 0.025
	exactly := math.Pow(1-rate, float64(runs))
	for atMost := exactly; atMost < 0.999; atMost += exactly {
		exactly *= float64(runs-most) / float64(most+1) * rate / (1 - rate)
		most++
	}
	return most
}

func TestFaultsKeepFalseAcceptsUnderThePromise(t *testing.T) {
	for _, w := range nullWorlds {
		t.Run(w.name, func(t *testing.T) {
			w.cases = 100
			c, _ := playWorld(t, w)
			assert.LessOrEqual(t, c.accepted, mostByChance(c.runs))
		})
	}
}

func TestFaultsThatCancelBringAWarning(t *testing.T) {
	fault := either(wrongOnes(0.18, badGateway), hits(false, true, 0.1, badGateway))
	c, onAccepted := playWorld(t, faultyWorld{name: "cancel", cases: 200, fault: fault})
	warned := 0
	for _, warnings := range onAccepted {
		if strings.Contains(warnings, "both arms have many doubtful redraws") {
			warned++
		}
	}
	t.Logf("%d of the %d wrong acceptances warn that both arms have many", warned, len(onAccepted))
	assert.GreaterOrEqual(t, c.share(c.warned), 0.99)
	assert.GreaterOrEqual(t, float64(warned), 0.95*float64(len(onAccepted)))
}

func TestFaultsAtRandomCostLittlePower(t *testing.T) {
	for _, share := range []float64{0, 0.03, 0.1} {
		t.Run(fmt.Sprint(100*share, "% of calls get a 502"), func(t *testing.T) {
			c, _ := playWorld(t, faultyWorld{name: "power", cases: 200, gain: 0.15, fault: atRandom(share, badGateway)})
			assert.Greater(t, c.share(c.accepted), 0.5)
		})
	}
}

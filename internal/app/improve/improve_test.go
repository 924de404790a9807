package improve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

func TestFinalistsComeFromTheFrontAndNoBlend(t *testing.T) {
	compared := axes{{Name: "right", Better: "higher"}, {Name: "tokens", Better: "lower"}}
	s := &search{ledger: &ledger.Ledger{}, terms: &terms{axes: compared}}
	for round, scores := range [][2]float64{{0.5, 100}, {0.6, 90}, {0.9, 900}, {0.1, 10}, {0.5, 100}, {0.7, 80}, {0.4, 200}} {
		s.entrants = append(s.entrants, &entrant{
			Entrant: ledger.Entrant{Scores: map[string]float64{"right": scores[0], "tokens": scores[1]}}, proposal: &ledger.Proposal{Round: round},
		})
	}
	assert.Equal(t, []int{2, 5}, s.choose(2))
	assert.Equal(t, []int{2, 5, 3, 1}, s.choose(9))
}

func FuzzParse(f *testing.F) {
	f.Add("```json\n{\"system\": \"a\"}\n```")
	f.Add(`Answer as {"sum": 3}.`)
	f.Fuzz(func(t *testing.T, answer string) {
		fields := parse(answer, []string{"system"})
		for _, value := range fields {
			require.True(t, json.Valid(value))
		}
		_, _ = specs.Arm{}.Revised(fields)
	})
}

// The simulated model at a care of one half is right by a toss that depends on its prompt, so no revision is better.
const luck = `import "list"
purpose: {question: "?", if_accepted: "yes", if_rejected: "no"}
arms: incumbent: {model: simulated: care: 0.5, system: "system.md"}
_sums: {ask: "What is {{n}} + 1?", axes: correct: number: "{{answer}}"}
scenes: sums: _sums & {cases: [for i in list.Range(0, 100, 1) {n: i, answer: i + 1}]}
improve: {
	proposer: simulated: care: 1
	surface: "system", rounds: 10
	develop: sums: _sums & {cases: [for i in list.Range(100, 130, 1) {n: i, answer: i + 1}]}
}
gate: "gate.cue"`

// BenchmarkSearchesOnLuck runs whole searches, seeded by their number, and counts the claims of a gain.
func BenchmarkSearchesOnLuck(b *testing.B) {
	counts := map[string]float64{}
	for seed := 0; b.Loop(); seed++ {
		dir := filepath.Join(b.TempDir(), "w")
		for name, content := range map[string]string{
			"s.cue": luck, "system.md": fmt.Sprint("Search ", seed), "gate.cue": `attempts: 3, rules: better: {axis: "correct", beats: "noise"}`,
		} {
			require.NoError(b, disk.Write(filepath.Join(dir, name), []byte(content)))
		}
		p, err := plan.Load(filepath.Join(dir, "s.cue"), "")
		require.NoError(b, err)
		gate, err := p.Gate()
		require.NoError(b, err)
		grid, err := p.Grid(gate.Unit, "")
		require.NoError(b, err)
		lock, err := gates.Freeze(gate, p.ForGate(gate, grid))
		require.NoError(b, err)
		require.NoError(b, disk.WriteJSON(gates.LockPath(gate.Path), lock))

		o, err := Search(b.Context(), p.Spec.Path, runner.Options{Note: func(string) {}})
		require.NoError(b, err)
		require.Contains(b, []verdict.Verdict{verdict.Accepted, verdict.NoDurableResult}, o.Verdict, o.Reason)
		best := slices.MaxFunc(o.Search.Arms, func(x, y ledger.Entrant) int { return cmp.Compare(x.Scores["correct"], y.Scores["correct"]) })
		gain, three := best.Scores["correct"]-o.Search.Arms[0].Scores["correct"], len(o.Search.Finalists) == 3
		for name, is := range map[string]bool{
			"accepted": o.Verdict == verdict.Accepted, "best-claims-a-gain": gain > 0,
			"with-three-finalists": three, "accepted-of-those": three && o.Verdict == verdict.Accepted,
		} {
			if counts[name] += 0; is {
				counts[name]++
			}
		}
		counts["mean-claimed-gain"] += gain
		require.NoError(b, os.RemoveAll(dir))
	}
	counts["mean-claimed-gain"] /= max(1, counts["best-claims-a-gain"])
	for name, n := range counts {
		b.ReportMetric(n, name)
	}
}

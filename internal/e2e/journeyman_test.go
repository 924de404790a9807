package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/verdict"
)

// The real benchmark, with a scripted agent and judge behind it.
func TestAPieceGoesThroughJourneymanToAVerdict(t *testing.T) {
	t.Parallel()
	journeyman := filepath.Join(need(t, "MASTERWORK_TOOLS", "a Python environment's bin folder with inspect-ai and journeyman-bench"), "journeyman")
	var sawPiece, sawHeader, garbled atomic.Bool
	agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		if json.NewDecoder(r.Body).Decode(&req) != nil {
			http.NotFound(w, r)
			return
		}
		sawPiece.CompareAndSwap(false, strings.Contains(req.system(), "I keep my word"))
		sawHeader.CompareAndSwap(false, strings.Contains(req.system(), "corpus_hash"))
		reply(w, req.Model, "I keep my word, and I am done.", "stop", 1)
	}))
	defer agent.Close()
	labels := regexp.MustCompile(`Allowed labels: ([\w-]+)`)
	judge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		switch {
		case json.NewDecoder(r.Body).Decode(&req) != nil:
			http.NotFound(w, r)
		case garbled.CompareAndSwap(false, true):
			reply(w, req.Model, "Hard to say.", "stop", 1)
		default:
			reply(w, req.Model, "VERDICT: "+labels.FindStringSubmatch(req.question())[1], "stop", 1)
		}
	}))
	defer judge.Close()

	dir := t.TempDir()
	require.NoError(t, furnish(dir, agent.URL+"/v1"))
	put(t, dir, "gate.cue", `rules: better: {axis: "score", beats: "noise"}`)
	spec := fmt.Sprintf(`
purpose: {question: "Does the piece help?", if_accepted: "deploy it", if_rejected: "drop it"}
arms: [_]: produce: [%q, "run", "-q", "--endpoint", %q, "--model", "m", "--judge", %q, "--judge-model", "j",
	"--system-file", "{{system_file}}", "--runs-dir", "{{out}}"]
arms: incumbent: system: "current.md"
arms: apprentice: piece: {file: "piece.md", corpus: "tales", model: {endpoint: %[2]q, name: "m"}}
scenes: craft: {
	cases: [for name in ["grounding", "wall-pricing", "empty-measure", "route-discipline", "object-hold", "self-verdict"] {id: name}]
	axes: score: reported: true
}
seeds: 3
gate: "gate.cue"
`, journeyman, agent.URL+"/v1", judge.URL+"/v1")
	put(t, dir, "bench.cue", spec)
	masterwork(t, dir, ok, "freeze", "bench.cue")

	// The one reply that its judge could not parse is a missing cell, where journeyman has a 0.
	held := record(t, dir, []int{4}, "bench.cue")
	require.Equal(t, verdict.HeldAtCompleteness, held.Verdict, held.Reason)
	require.Equal(t, 1, held.Cells.Lost, held.Reason)
	require.True(t, sawPiece.Load() && !sawHeader.Load())

	put(t, dir, "bench.cue", spec+"allow_missing: 1\n")
	rec := record(t, dir, []int{3}, "bench.cue")
	t.Log(held.Reason, "\n", rec.Verdict, rec.Stamps, rec.Reason)
	require.Equal(t, []string{"recorded", "missing=1", "allow_missing", "attempt=1/1"}, rec.Stamps)
	require.Equal(t, "judged", rec.Rules[0].Kind)
}

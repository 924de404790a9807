package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestChecksOnCallsReadRecordedResultsOnlyWhereThoseShowCalls(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	spec := func(results, cases string) string {
		return fmt.Sprintf(`purpose: question: "?", arms: incumbent: recorded: %q, allow_missing: 9
			scenes: s: {cases: %s, axes: {unpaid: never_called: "refund", paid: called: {tool: "refund", arguments: order: 7}}}`, results, cases)
	}
	const call = `{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "refund", "arguments": "{\"order\": 7}"}}]}`
	put(t, dir, "tau.json", `[
		{"task_id": 1, "trial": 0, "reward": 1, "info": {}, "traj": [{"role": "user", "content": "a"}, `+call+`]},
		{"task_id": 2, "trial": 0, "reward": 1, "info": {}, "traj": [{"role": "user", "content": "b"}, {"role": "assistant", "content": "No."}]}]`)
	put(t, dir, "tau.cue", spec("tau.json", `[{id: "1"}, {id: "2"}]`))
	rec := record(t, dir, ok, "tau.cue")
	assert.ElementsMatch(t, []float64{0, 1}, armScores(t, dir, rec, "incumbent", "unpaid"))
	assert.ElementsMatch(t, []float64{0, 1}, armScores(t, dir, rec, "incumbent", "paid"))

	put(t, dir, "inspect.json", `{"version": 2, "status": "success", "eval": {"task": "t", "model": "m"}, "samples": [
		{"id": 1, "epoch": 1, "input": "a", "target": "x", "messages": [`+call+`], "output": {"completion": "Done."}, "scores": {"match": {"value": "C"}}}]}`)
	put(t, dir, "inspect.cue", spec(filepath.Join(dir, "inspect.json"), `[{id: "1"}]`))
	rec = record(t, dir, ok, "inspect.cue")
	assert.Equal(t, 1, rec.Cells.Done)
	assert.Empty(t, armScores(t, dir, rec, "incumbent", "unpaid"))
}

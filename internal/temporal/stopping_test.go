package temporal

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/verdict"
)

func TestWorkersStopExtendAndReuseAsOneMachineDoes(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	cases := func(n int) {
		f.put("s.cue", "import \"list\"\n"+agents+fmt.Sprintf(`gate: "gate.cue", arms: incumbent: version: "1"
scenes: s: {cases: [for i in list.Range(0, %d, 1) {q: "q\(i)"}], ask: "{{q}}", axes: right: equals: "right"}`, n))
	}
	f.put("gate.cue", `method: "running", attempts: 2, reuse: "7d", rules: better: {axis: "right", beats: "noise"}`)
	cases(8)
	require.NoError(t, f.command("masterwork", "freeze", "s.cue").Run())
	f.worker(4)
	require.Equal(t, verdict.Unresolved, f.run("masterwork-temporal").Verdict)

	cases(80)
	require.NoError(t, f.command("masterwork", "extend", "s.cue").Run())
	alone := f.checkout()
	alone.starts += "-alone"
	want, got := alone.run("masterwork"), f.run("masterwork-temporal")
	require.Equal(t, verdict.Accepted, got.Verdict)
	assert.Less(t, got.Stops[0].Units, 80)
	assert.Equal(t, want.Stops, got.Stops)
	assert.Equal(t, want.Rules, got.Rules)
	assert.NoError(t, f.command("masterwork", "verify", got.Dir).Run())

	// The next candidate's workers are ordered none of the incumbent's cells.
	before := f.started(" 30 ")
	f.put("new.md", "91")
	assert.Contains(t, f.run("masterwork-temporal").Stamps, "reused=8")
	assert.Equal(t, before, f.started(" 30 "))
	assert.Equal(t, 8, f.started(" 91 "))
}

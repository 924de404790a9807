package temporal

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/verdict"
)

func TestAWorkerLoadsSkillsAndCountsThem(t *testing.T) {
	f := newFleet(t)
	f.put("pdf/SKILL.md", "---\nname: pdf\ndescription: For PDFs.\n---\nFill the form.\n")
	f.put("s.cue", `
		purpose: question: "?"
		arms: incumbent: {model: simulated: care: 1, skills: ["pdf"]}
		scenes: s: {ask: "?", axes: fires: called: {tool: "load_skill", arguments: name: "pdf"}}`)
	f.worker(1)
	rec := f.run("masterwork-temporal")
	require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
	means := map[string]*float64{}
	for _, row := range rec.Rules {
		means[row.Axis] = row.Incumbent
	}
	require.Equal(t, new(1.0), means["fires"])
	require.Equal(t, new(1.0), means["skills_used"])
	require.Empty(t, rec.Warnings)
}

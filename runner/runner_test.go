package runner_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

const twoArms = `
purpose: question: "Is the new prompt better?"
arms: incumbent: {model: simulated: care: 0.5, system: "prompt.md"}
arms: new: {model: simulated: care: 0.9, system: "prompt.md"}
scenes: sums: {ask: "What is {{a}} + 1?", axes: correct: number: "{{answer}}"}
scenes: sums: cases: [{a: 1, answer: 2}, {a: 2, answer: 3}, {a: 3, answer: 4}]
seeds: 20
`

// workshop returns the path of a spec in a new folder.
func workshop(t *testing.T, spec string) string {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "ledger"), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "prompt.md"), []byte("Add them up."), 0o666))
	path := filepath.Join(dir, "s.cue")
	require.NoError(t, os.WriteFile(path, []byte(spec), 0o666))
	return path
}

func load(t *testing.T, path string) *specs.Spec {
	spec, err := specs.Load(path)
	require.NoError(t, err)
	return spec
}

func TestASpecWithARefIsLeftAsItWasGiven(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("a ref needs git")
	}
	path := workshop(t, twoArms)
	dir := filepath.Dir(path)
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "first"}} {
		settings := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}
		output, err := exec.CommandContext(t.Context(), "git", append(settings, args...)...).CombinedOutput()
		require.NoError(t, err, string(output))
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "prompt.md"), []byte("Take care."), 0o666))
	require.NoError(t, os.WriteFile(path, []byte(twoArms+`arms: incumbent: ref: "HEAD"`), 0o666))

	spec := load(t, path)
	forecast, err := runner.DryRun(t.Context(), spec, runner.Options{})
	require.NoError(t, err)
	require.Equal(t, load(t, path), spec)
	result, err := runner.RunSpec(t.Context(), spec, runner.Options{})
	require.NoError(t, err)
	require.Equal(t, load(t, path), spec)

	// The ref was followed both times, as it is from the file.
	fromFile, err := runner.Run(t.Context(), path, runner.Options{})
	require.NoError(t, err)
	require.Equal(t, fromFile.Record.Run, forecast.Run)
	require.Equal(t, fromFile.Record.Run, result.Record.Run)
	require.Contains(t, fmt.Sprint(result.Record.Warnings), "its ref HEAD is the commit that is checked out")
}

func TestASpecThatAProgramGotWrongGivesAnError(t *testing.T) {
	path := workshop(t, twoArms)
	for says, change := range map[string]func(*specs.Spec){
		"the spec: has no arms":  func(s *specs.Spec) { *s = specs.Spec{} },
		"has no arms":            func(s *specs.Spec) { s.Arms = nil },
		"has no scenes":          func(s *specs.Spec) { s.Scenes = nil },
		"is of no kind":          func(s *specs.Spec) { s.Arms[1].Model = nil },
		"timeout below 0":        func(s *specs.Spec) { s.Concurrency = -1 },
		"limit below 0":          func(s *specs.Spec) { s.Scenes[0].Cases.Skip = -3 },
		"names no program":       func(s *specs.Spec) { s.Setpoints = []specs.Setpoint{{Name: "up"}} },
		"which is a path":        func(s *specs.Spec) { s.Name = "../up" },
		"the arm new twice":      func(s *specs.Spec) { s.Arms = append(s.Arms, s.Arms[1]) },
		"the scene sums twice":   func(s *specs.Spec) { s.Scenes = append(s.Scenes, s.Scenes[0]) },
		"the seed 7 twice":       func(s *specs.Spec) { s.Seeds = []int{7, 8, 7} },
		"the axis correct twice": func(s *specs.Spec) { s.Scenes[0].Axes = slices.Repeat(s.Scenes[0].Axes, 2) },
	} {
		spec := load(t, path)
		change(spec)
		_, err := runner.RunSpec(t.Context(), spec, runner.Options{})
		require.ErrorContains(t, err, says)
		_, err = runner.DryRun(t.Context(), spec, runner.Options{})
		require.ErrorContains(t, err, says)
	}
	_, err := runner.RunSpec(t.Context(), nil, runner.Options{})
	require.ErrorContains(t, err, "there is no spec")
}

func TestVerifyGivesNoAnswerOnceItIsStopped(t *testing.T) {
	result, err := runner.Run(t.Context(), workshop(t, twoArms), runner.Options{})
	require.NoError(t, err)
	require.Equal(t, verdict.Complete, result.Record.Verdict)
	found, err := runner.Verify(t.Context(), result.Dir, "", runner.Options{})
	require.NoError(t, err)
	require.True(t, found.Verified)

	stopped, stop := context.WithCancel(t.Context())
	stop()
	found, err = runner.Verify(stopped, result.Dir, "", runner.Options{})
	require.ErrorIs(t, err, context.Canceled)
	require.Nil(t, found)
}

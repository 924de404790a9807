package play

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
)

func TestAWorkerRunsTheDoneCheckOfItsCell(t *testing.T) {
	if _, err := exec.LookPath("false"); err != nil {
		t.Skip(err)
	}
	path := filepath.Join(t.TempDir(), "s.cue")
	const spec = `arms: incumbent: {model: simulated: care: 1, harness: done_check: {check: ["false"], tries: 1}}
		scenes: s: ask: "?"`
	require.NoError(t, os.WriteFile(path, []byte(spec), 0o666))
	p, err := plan.Load(path, "")
	require.NoError(t, err)
	f := NewFiller(p, func(string) {})
	defer f.Close()
	s := p.Scenes[0]
	order := Order{Key: cell.Key{Scene: "s", Seed: 1}, Arm: pricedHash(p.Arms[0]), Task: taskHash(s, s.Cases[0])}
	d, err := f.Fill(t.Context(), order)
	require.NoError(t, err)
	require.Contains(t, d.Scores, cell.Score{Axis: cell.FalseDone, Value: new(2.0)})
	require.Equal(t, 2, cell.Calls(&d.Play))
}

package play

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

func TestAWorkerTellsApartArmsThatDifferOnlyInTheirCommit(t *testing.T) {
	load := func(name, commit string) *arm.Arm {
		a, err := arm.Load(specs.Arm{Name: name, Dir: t.TempDir(), Command: []string{"agent"}}, arm.Given{Commit: commit})
		require.NoError(t, err)
		return a
	}
	baseline, today := load(specs.Incumbent, "1111"), load("change", "")
	require.Equal(t, baseline.Hash, today.Hash)
	f := NewFiller(&plan.Plan{Spec: &specs.Spec{}, Arms: []*arm.Arm{baseline, today}}, func(string) {})
	defer f.Close()
	orderOf := func(a *arm.Arm) Order { return Order{Key: cell.Key{Arm: a.Name}, Arm: pricedHash(a)} }

	require.Same(t, baseline, f.armOf(orderOf(baseline)))
	require.Same(t, today, f.armOf(orderOf(today.Renamed("its name in the journal"))))
	require.Nil(t, f.armOf(orderOf(load(specs.Incumbent, "2222"))), "the driver's ref names another commit")
}

func TestAWorkerMustAgreeOnThePriceOfCacheWrites(t *testing.T) {
	hashOf := func(model specs.Model) (own, priced string) {
		a, err := arm.Load(specs.Arm{Name: specs.Incumbent, Model: &model}, arm.Given{})
		require.NoError(t, err)
		return a.Hash, pricedHash(a)
	}
	own, plain := hashOf(specs.Model{Price: &specs.Price{Input: 0.4, Output: 2, Cached: 1e-7}})
	require.Equal(t, seal.Hash(own, "{0.4 2 1e-07}"), plain, "as the first release spelt it")

	seen := map[string]bool{plain: true}
	for _, model := range []specs.Model{
		{Price: &specs.Price{Input: 0.4, Output: 2, Cached: 1e-7, CacheWrite: 3}},
		{Price: &specs.Price{Input: 0.4, Output: 2, Cached: 1e-7, FreeCacheWrite: true}},
	} {
		_, priced := hashOf(model)
		require.False(t, seen[priced], "%+v", model)
		seen[priced] = true
	}
}

func TestTheDriverScoresTheServerAxesOfAWorkersPlay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.cue")
	const spec = `arms: incumbent: model: simulated: care: 1
		scenes: s: {ask: "?", axes: {cache_share: {}, first_token_seconds: range: [0, 5]}}`
	require.NoError(t, os.WriteFile(path, []byte(spec), 0o666))
	p, err := plan.Load(path, "")
	require.NoError(t, err)
	f := NewFiller(p, func(string) {})
	defer f.Close()
	s := p.Scenes[0]
	order := Order{Key: cell.Key{Scene: "s", Seed: 1}, Arm: pricedHash(p.Arms[0]), Task: taskHash(s, s.Cases[0])}
	d, err := f.Fill(t.Context(), order)
	require.NoError(t, err)

	play := d.Play
	play.Scores = d.Scores
	play.FirstToken = new(0.5)
	scores, err := s.Score(t.Context(), play, scene.Env{})
	require.NoError(t, err)
	require.Len(t, d.Scores, 3)
	require.Equal(t, []cell.Score{
		{Axis: cell.CacheShare, Value: new(0.0)},
		{Axis: cell.FirstTokenSeconds, Value: new(0.5)},
	}, scores[3:])
}

package play

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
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

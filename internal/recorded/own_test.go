package recorded

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnArmBringsItsOwnStamps(t *testing.T) {
	first := []string{"simulated", "attempt=1/3", "stopped_early=1/3", "failed=2"}
	for name, c := range map[string]struct{ ofArm, want []string }{
		"an arm that played on": {
			ofArm: []string{"simulated", "attempt=2/3", "failed=2"},
			want:  []string{"simulated", "failed=2"},
		},
		"an arm that stopped later": {
			ofArm: []string{"simulated", "stopped_early=2/3", "failed=2"},
			want:  []string{"simulated", "failed=2", "stopped_early=2/3"},
		},
		"a file whose rows are all stamped alike": {
			ofArm: first,
			want:  []string{"simulated", "stopped_early=1/3", "failed=2"},
		},
	} {
		r := &reading{}
		ownStamps(r, first, c.ofArm)
		require.Equal(t, c.want, r.Stamps, name)
	}
}

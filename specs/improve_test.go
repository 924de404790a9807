package specs

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASettingThatAnArmLacksHasNoValue(t *testing.T) {
	for _, name := range []string{"piece.question_seed", "piece.sampling_seed", "system", "harness.nothing", ""} {
		value, _ := Arm{}.Setting(name)
		require.Nil(t, value, name)
	}
	value, _ := Arm{Piece: &Piece{QuestionSeed: 7}}.Setting("piece.question_seed")
	require.Equal(t, new(7), value)

	value, takes := Arm{}.Setting("harness.briefing")
	require.Equal(t, false, value)
	require.Equal(t, "bool", takes)
}

func TestDevelopingWithoutImproveHasNoScenes(t *testing.T) {
	spec := &Spec{Name: "trial", Scenes: []Scene{{Name: "held_out"}}}
	developing := spec.Developing(Arm{Name: "new"})
	require.Empty(t, developing.Scenes)
	require.Equal(t, []Arm{{Name: Incumbent}}, developing.Arms)
	require.Len(t, spec.Scenes, 1)
}

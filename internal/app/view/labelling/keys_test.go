package labelling

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
)

func TestEachLabelHasAKeyOfItsOwn(t *testing.T) {
	for labels, keys := range map[string]string{
		"yes no unsure":         "1 2 3",
		"5 4 3 2 1":             "5 4 3 2 1",
		"10 1 0.5 0 none":       "a 1 b 0 c",
		"a b c d e f g h i j k": "1 2 3 4 5 6 7 8 9 a b",
	} {
		rubric := &scene.Rubric{}
		for name := range strings.FieldsSeq(labels) {
			rubric.Labels = append(rubric.Labels, specs.Label{Name: name})
		}
		var got []string
		for _, c := range choicesOf(rubric) {
			got = append(got, c.Key)
		}
		require.Equal(t, keys, strings.Join(got, " "), labels)
	}
}

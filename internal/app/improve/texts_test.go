package improve

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/skill"
)

func TestAProposedBodyBringsNoFrontMatter(t *testing.T) {
	was, err := skill.New("sums", "For sums.", nil, "Guess.")
	require.NoError(t, err)
	for proposed, want := range map[string]string{
		"---\nname: sums\ndescription: Other.\n---\nAdd.": "Add.",
		"---\nA rule between lines.\n---\nAdd.":           "---\nA rule between lines.\n---\nAdd.",
	} {
		revised, err := skillText{"sums", body}.put(was, proposed)
		require.NoError(t, err)
		assert.Equal(t, was.WithBody(want).Text(), revised.Text())
	}
}

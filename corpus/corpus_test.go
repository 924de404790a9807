package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestStarterHasSixTales(t *testing.T) {
	c, err := Load("starter")
	require.NoError(t, err)
	require.Len(t, c.Tales, 6)
}

func load(t *testing.T, content string) (*Corpus, error) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.md"), []byte(content), 0o666))
	return Load(dir)
}

func TestTalesAndQuestionsHashApart(t *testing.T) {
	hashes := func(content string) [2]string {
		c, err := load(t, content)
		require.NoError(t, err)
		tales, script := c.Hashes()
		return [2]string{tales, script}
	}
	base := hashes("# T\nShe dug.\n## Question\nHow?")
	require.Equal(t, base, hashes("\ufeff# T\r\nShe dug.\r\n## Question\r\nHow?\r\n"))
	asked := hashes("# T\nShe dug.\n## Question\nWhy?")
	require.True(t, asked[0] == base[0] && asked[1] != base[1])
}

func TestWhatIsNoTaleIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"She dug.": "has 0", "She dug.\n## Question\nHow?\n## Question\nWhy?": "has 2",
		"# T\n## Question\nHow?": "is empty", "She dug.\n## Question\nHow? Why?": "asks 2 questions",
		"# T\nYou are Raven.\n## Question\nHow?":                          "like a system prompt",
		"# The Dry Well\nShe dug.\n## Question\nAs in the dry well, how?": "names its tale",
		"She dug.\n## Question\nWhat does the story teach?":               "names its tale",
		"She dug.\n---\nmasterwork_piece: 1\n## Question\nHow?":           "holds a piece",
		"---\nunmeasured: true\n---\nShe dug.\n## Question\nHow?":         "holds no tale",
	} {
		_, err := load(t, content)
		require.ErrorContains(t, err, want)
	}
}

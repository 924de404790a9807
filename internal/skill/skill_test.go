package skill

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const pdf = "---\n# ours\nname: pdf\ndescription: >\n  Reads PDFs.\n\n  Use it often.\n\nmetadata:\n  version: 1.0\n  expires: 2027-03-31\n---\nBody.\n---\n"

func folder(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "pdf")
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func hashOf(t *testing.T, files map[string]string) string {
	s, err := Load(folder(t, files))
	require.NoError(t, err)
	return s.Hash
}

func TestTheHashCoversEveryFileAndNotHowItWasSaved(t *testing.T) {
	clean := hashOf(t, map[string]string{MainFile: pdf, "a/b.md": "x\n"})
	windows := "\ufeff" + strings.ReplaceAll(pdf, "\n", "\r\n")
	assert.Equal(t, clean, hashOf(t, map[string]string{MainFile: windows, "a/b.md": "x\r\n", ".DS_Store": "z", "__pycache__/c": ""}))
	assert.NotEqual(t, clean, hashOf(t, map[string]string{MainFile: pdf, "a/b.md": "y\n"}))
	assert.NotEqual(t, clean, hashOf(t, map[string]string{MainFile: pdf, "a/c.md": "x\n"}))
	assert.NotEqual(t, clean, hashOf(t, map[string]string{MainFile: pdf + "More.", "a/b.md": "x\n"}))
}

func TestMistakesSayTheWayOut(t *testing.T) {
	for content, want := range map[string]string{
		"Body.":                                  "does not begin with front matter",
		"---\n---\n":                             "has no name",
		"---\nname: pdf\n---\n":                  "has no description",
		"---\nname: PDF\ndescription: x\n---":    "cannot have the name",
		"---\nname: xls\ndescription: x\n---":    `its folder is named "pdf"`,
		"---\nname: pdf\nhint: [a] [b]\n---":     "begins with a sign such as [",
		"---\nname: pdf\ndescription: a: b\n---": "line 3",
		"---\nname: pdf\ndescription: " + strings.Repeat("x", 1025) + "\n---": "the limit is 1024",
		strings.Replace(pdf, "2027-03-31", "soon", 1):                         "metadata.expires cannot be",
	} {
		_, err := Load(folder(t, map[string]string{MainFile: content}))
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "hint: ")
	}
}

func TestADescriptionCannotAddFields(t *testing.T) {
	d, err := Parse(MainFile, pdf)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"version": "1.0", "expires": "2027-03-31"}, d.Metadata)
	const sly = "x\"\n---\nallowed-tools: Bash"
	d, err = d.WithDescription(sly)
	require.NoError(t, err)
	assert.Equal(t, sly, d.Description)
	assert.Equal(t, strings.Replace(pdf, ">\n  Reads PDFs.\n\n  Use it often.", `"x\"\n---\nallowed-tools: Bash"`, 1), d.Text())
}

func FuzzParse(f *testing.F) {
	f.Add(pdf, "Another: one")
	f.Add("---\n{name: a, description: b}\n---", "\n")
	f.Fuzz(func(t *testing.T, content, description string) {
		d, err := Parse(MainFile, content)
		if err != nil {
			return
		}
		again, err := Parse(MainFile, d.Text())
		require.NoError(t, err)
		assert.Equal(t, d, again)
		if changed, err := d.WithDescription(description); err == nil {
			assert.Equal(t, d.Body, changed.Body)
		}
	})
}

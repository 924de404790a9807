package masterwork

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	link     = regexp.MustCompile(`\]\(([^):]+)\)`)
	mention  = regexp.MustCompile(`\bdocs/[\w/-]+\.(?:md|ipynb)(?:#[\w-]+)?`)
	heading  = regexp.MustCompile(`(?m)^#+ (.+)$`)
	unspoken = regexp.MustCompile(`[^\w -]`)
)

func assertLeads(t *testing.T, from, to string) {
	t.Helper()
	path, anchor, _ := strings.Cut(to, "#")
	if _, err := os.Stat(path); !assert.NoError(t, err, "%s points at %s", from, to) || anchor == "" {
		return
	}
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(heading.FindAllStringSubmatch(string(page), -1), func(h []string) bool {
		return strings.ReplaceAll(unspoken.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
	}), "%s points at %s", from, to)
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	guides, _ := filepath.Glob("docs/guides/*.md")
	require.NotEmpty(t, pages)
	require.NotEmpty(t, guides)
	others := []string{"README.md", "AGENTS.md", "ARCHITECTURE.md", "corpus/GROWING.md"}
	for _, page := range slices.Concat(pages, guides, others) {
		content, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, found := range link.FindAllStringSubmatch(string(content), -1) {
			if to := found[1]; strings.HasPrefix(to, "#") {
				assertLeads(t, page, page+to)
			} else {
				assertLeads(t, page, filepath.Join(filepath.Dir(page), to))
			}
		}
	}
}

// Hints and examples send people to the manual when they are stuck.
func TestPagesThatTheCodeNamesExist(t *testing.T) {
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") || !slices.Contains([]string{".go", ".cue", ".yml"}, filepath.Ext(path)) {
			return err
		}
		content, err := os.ReadFile(path)
		for _, to := range mention.FindAllString(string(content), -1) {
			assertLeads(t, path, to)
		}
		return err
	}))
}

func TestTheManualsIndexListsEveryPage(t *testing.T) {
	index, err := os.ReadFile("docs/README.md")
	require.NoError(t, err)
	for _, pattern := range []string{"*.md", "guides/*.md"} {
		pages, _ := fs.Glob(os.DirFS("docs"), pattern)
		for _, page := range pages {
			assert.True(t, page == "README.md" || strings.Contains(string(index), "]("+page+")"), "%s is not listed", page)
		}
	}
}

package ablate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const guide = "---\nglobs: '*.go'\n---\nOpening words.\n\n# Title\n\n" +
	"## Build\nRun this:\n```sh\n# no heading\nmake\n```\n" +
	"### Flags\nUse -j.\n\nStyle\n-----\n> # quoted\n\n## Never push\n## Last\nBye."

func TestSectionsAreThoseOfMarkdown(t *testing.T) {
	var titles []string
	for _, p := range outlineOf(guide).sections() {
		titles = append(titles, p.title)
	}
	assert.Equal(t, []string{"(before the first heading)", "Build", "Flags", "Style", "Never push", "Last"}, titles)
}

func TestAHeadingStaysWhileASectionUnderItDoes(t *testing.T) {
	o := outlineOf(guide)
	assert.Equal(t, "---\nglobs: '*.go'\n---\n# Title\n\n## Build\n### Flags\nUse -j.\n\n", o.without(1, 2, 4, 5, 6))
	assert.Equal(t, "---\nglobs: '*.go'\n---\nOpening words.\n\n", o.without(2, 3, 4, 5, 6))
	assert.Equal(t, strings.Replace(guide, "Style\n-----\n> # quoted\n\n", "", 1), o.without(4))
}

func FuzzOutline(f *testing.F) {
	seeds := []string{guide, "", "#", "\n\n# a\n#\n", "[a]: b\nc\n===\n[d]: e\n", "# a\n\n    code\n\t# b"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		o := outlineOf(content)
		assert.Equal(t, content, o.without())
		for _, p := range o.sections() {
			assert.Less(t, len(o.without(p.section)), len(content))
		}
	})
}

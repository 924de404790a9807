package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/require"
)

func TestInitAndTheCommandsThatItPrints(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"init"}, {"init", "my workshop"}} {
		dir, ran, last := t.TempDir(), 0, ""
		for line := range strings.Lines(masterwork(t, dir, ok, args...)) {
			if words, err := shellquote.Split(line); err == nil && len(words) > 0 && words[0] == "masterwork" {
				last, ran = masterwork(t, dir, ok, words[1:]...), ran+1
			}
		}
		require.Equal(t, 4, ran)
		require.Regexp(t, `ACCEPTED  \(simulated, stopped_early=\d+/120, attempt=1/3\)`, last)
		require.Contains(t, last, "120 units left in reserve")
	}
}

func TestReadmeShowsWhatQuickstartPrints(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	masterwork(t, dir, ok, "init", "--example", "quickstart")
	printed := strings.ReplaceAll(masterwork(t, dir, ok, "run", "specs/quickstart.cue"), `\`, "/")
	require.Contains(t, get(t, module, "README.md"), printed)
}

func TestTheManualsWorldCanBeWonAndLost(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	put(t, dir, "config.jsonnet", regexp.MustCompile("(?s)```jsonnet\n(.*?)```").FindStringSubmatch(get(t, module, "docs", "worlds.md"))[1])
	put(t, dir, "s.cue", `purpose: question: "?", arms: {incumbent: model: simulated: care: 0, new: model: simulated: care: 1}
scenes: config: world: "config.jsonnet", seeds: 5`)
	row := record(t, dir, ok, "s.cue").Rules[0]
	require.Equal(t, []any{"correct", 0.0, 1.0}, []any{row.Axis, *row.Incumbent, *row.Candidate})
}

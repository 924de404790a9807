package e2e

import (
	"os"
	"path/filepath"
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

func TestTheReadmesFirstCommandIsAccepted(t *testing.T) {
	t.Parallel()
	require.Contains(t, get(t, module, "README.md"), "go run ./cmd/masterwork run specs/quickstart.cue")
	dir := t.TempDir()
	masterwork(t, dir, ok, "init", "--example", "quickstart")
	require.Contains(t, masterwork(t, dir, ok, "run", "specs/quickstart.cue"), "ACCEPTED  (simulated, attempt=1/1)")
}

func TestTheReadmesSpecIsSound(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	spec := regexp.MustCompile("(?s)```cue\n(.*?)```").FindStringSubmatch(get(t, module, "README.md"))[1]
	_, rules, _ := strings.Cut(spec, "that file has one line: ")
	put(t, dir, "trial.cue", spec)
	put(t, dir, "gate.cue", rules)
	put(t, dir, "cases.csv", "question,answer\na,1\nb,2\nc,3\nd,4\ne,5\nf,6\n")
	require.NoError(t, os.Mkdir(filepath.Join(dir, "lib"), 0o777))
	for _, name := range []string{"old.py", "new.py", "lib/tools.py"} {
		put(t, dir, name, "# "+name)
	}
	require.Contains(t, masterwork(t, dir, ok, "freeze", "trial.cue"), "froze gate.cue")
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

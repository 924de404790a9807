package masterwork

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// An overlay holds changes to the source that only one build sees.
type overlay struct {
	t     *testing.T
	dir   string
	files map[string]string // by the path that the build sees
}

func (o overlay) read(path string) string {
	if changed, found := o.files[path]; found {
		path = changed
	}
	content, err := os.ReadFile(path)
	require.NoError(o.t, err)
	return string(content)
}

func (o overlay) write(path, content string) {
	o.files[path] = filepath.Join(o.dir, strings.ReplaceAll(path, "/", "_"))
	require.NoError(o.t, os.WriteFile(o.files[path], []byte(content), 0o666))
}

func (o overlay) addFile(path, from string) { o.write(path, o.read(from)) }

func (o overlay) addLine(path, after, line string) {
	content := o.read(path)
	require.Equal(o.t, 1, strings.Count(content, after+"\n"), "%s in %s", after, path)
	o.write(path, strings.Replace(content, after+"\n", after+"\n"+line+"\n", 1))
}

func (o overlay) build() (binary string) {
	list, err := json.Marshal(map[string]any{"Replace": o.files})
	require.NoError(o.t, err)
	listPath := filepath.Join(o.dir, "overlay.json")
	require.NoError(o.t, os.WriteFile(listPath, list, 0o666))
	binary = filepath.Join(o.dir, "masterwork.exe")
	build := exec.CommandContext(o.t.Context(), "go", "build", "-overlay", listPath, "-o", binary, "./cmd/masterwork")
	output, err := build.CombinedOutput()
	require.NoError(o.t, err, string(output))
	return binary
}

const toySpec = `
purpose: {question: "Is saying it twice longer?", if_accepted: "say it twice", if_rejected: "say it once"}
arms: incumbent: repeat: 1
arms: twice: repeat:     2
scenes: words: {
	cases: "cases.csv"
	ask:   "{{word}}"
	axes: long: longer_than: 10
}
gate: "gate.cue"
`

func TestANewKindOfArmAndANewCheckEachTakeAFileALineAndAField(t *testing.T) {
	watchSources()
	o := overlay{t, t.TempDir(), map[string]string{}}
	const schema = "specs/schema/schema.cue"

	o.addFile("internal/arm/repeat.go", "testdata/toy/arm.go")
	o.addLine("internal/arm/kind.go", "var kinds = []definition{", "repeatArm,")
	o.addLine(schema, "\n#Arm: {", `repeat?: int & >=1 @want("a number of times") @kind()`)

	o.addFile("internal/scene/check_length.go", "testdata/toy/check.go")
	o.addLine("internal/scene/check.go", "specs.Axis) (method, error){", `"longer_than": longerThanCheck,`)
	o.addLine(schema, "\n#Axis: {", `longer_than?: int & >=0 @want("a number of bytes") @check()`)

	binary, workshop := o.build(), t.TempDir()
	write := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(workshop, name), []byte(content), 0o666))
	}
	masterwork := func(wantExit int, args ...string) string {
		command := exec.CommandContext(t.Context(), binary, args...)
		command.Dir = workshop
		output, _ := command.CombinedOutput()
		require.Equal(t, wantExit, command.ProcessState.ExitCode(), string(output))
		return string(output)
	}
	cases := "word\n"
	for n := range 30 {
		cases += fmt.Sprintf("word %02d\n", n)
	}
	write("cases.csv", cases)
	write("gate.cue", `rules: longer: {axis: "long", beats: "noise"}`)
	write("toy.cue", toySpec)

	masterwork(0, "freeze", "toy.cue")

	// They are guarded like the others, with no further code.
	for _, c := range []struct {
		from, to, says string
		exit           int
	}{
		{"longer_than: 10", "longer_than: 12", "HELD_AT_MEASUREMENT", 4},
		{"repeat:     2", "repeat: 0", "write a number of times", 2},
		{"repeat:     2", `{repeat: 2, output: "json"}`, "has no meaning beside repeat", 2},
		{"longer_than: 10", `{longer_than: 10, equals: "a"}`, "cannot stand beside longer_than", 2},
	} {
		write("toy.cue", strings.Replace(toySpec, c.from, c.to, 1))
		require.Contains(t, masterwork(c.exit, "run", "toy.cue"), c.says)
	}

	write("toy.cue", toySpec)
	masterwork(0, "run", "toy.cue")
	journals, err := filepath.Glob(filepath.Join(workshop, "runs", "toy-*", "journal.jsonl"))
	require.NoError(t, err)
	require.Len(t, journals, 1)
	run := filepath.Dir(journals[0])
	record, err := results.ReadRecord(run)
	require.NoError(t, err)
	require.Equal(t, verdict.Accepted, record.Verdict)
	require.Equal(t, 0.0, *record.Rules[0].Incumbent)
	require.Equal(t, 1.0, *record.Rules[0].Candidate)
	require.Contains(t, masterwork(0, "verify", run), "60 cells")

	// Another value makes another arm, for which the gate has no attempt left.
	write("toy.cue", strings.Replace(toySpec, "repeat:     2", "repeat: 3", 1))
	require.Contains(t, masterwork(4, "run", "toy.cue"), "no attempts are left")
}

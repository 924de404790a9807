package specs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"github.com/stretchr/testify/require"
)

// files writes pairs of name and content in a new working folder.
func files(t *testing.T, pairs ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(pairs); i += 2 {
		require.NoError(t, os.MkdirAll(filepath.Dir(pairs[i]), 0o777))
		require.NoError(t, os.WriteFile(pairs[i], []byte(pairs[i+1]), 0o666))
	}
}

func TestFourLanguagesAreOneSpec(t *testing.T) {
	files(t,
		"a.cue", "\ufeff"+`_m: {endpoint: "http://h/v1/", name: "m", params: temperature: *0 | number}`+"\r\n"+
			`arms: {new: model: _m, incumbent: model: _m}, scenes: s: {ask: "q", axes: ok: number: 4}, seeds: {from: 3, count: 2}`,
		"a.jsonnet", `local m = import "m.libsonnet"; {arms: {[n]: {model: m} for n in ["new", "incumbent"]}, scenes: {s: {ask: "q", axes: {ok: {number: 4}}}}, seeds: [4, 3]}`,
		"m.libsonnet", `{endpoint: "http://h/v1", name: "m", params: {temperature: 0}}`,
		"a.json", `{"arms": {"incumbent": {"model": {"endpoint": "http://h/v1/chat/completions", "name": "m", "params": {"temperature": 0}}}, "new": {"command": ["x"]}},
			"scenes": {"s": {"ask": "q", "axes": {"ok": {"number": "4"}}}}, "seeds": [3, 4]}`,
		"a.yaml", "arms:\n  new:\n    model: &m {endpoint: 'http://h/v1', name: m, params: {temperature: 0}}\n  incumbent: {model: *m}\n"+
			"scenes:\n  s: {ask: q, axes: {ok: {number: 4}}}\nseeds: [3, 4]\n")
	for _, name := range []string{"a.cue", "a.jsonnet", "a.json", "a.yaml"} {
		s, err := Load(name)
		require.NoError(t, err, name)
		require.Equal(t, []any{"a", []int{3, 4}, 8, 10 * time.Minute}, []any{s.Name, s.Seeds, s.Concurrency, s.Timeout}, name)
		require.Equal(t, []string{Incumbent, "new"}, []string{s.Arms[0].Name, s.Arms[1].Name}, name)
		m, axis := s.Arms[0].Model, s.Scenes[0].Axes[0]
		require.Equal(t, []string{"http://h/v1", "0", "number", "4"}, []string{m.Endpoint, string(m.Params["temperature"]), axis.Check, axis.Value}, name)
	}
}

func TestPathsAreRelativeToTheFileThatNamesThem(t *testing.T) {
	files(t,
		"cue.mod/module.cue", `module: "example.com/w", language: version: "v0.12.0"`,
		"shared/arms.cue", "package shared\n"+`arm: {command: ["x"], system: "prompt.md"}`,
		"scenes/s.yaml", "ask: q\ncases: rows.csv\n",
		"specs/a.cue", `import "example.com/w/shared"`+"\n"+`arms: incumbent: shared.arm, scenes: s: "../scenes/s.yaml", gate: "g.cue"`)
	s, err := Load("specs/a.cue")
	require.NoError(t, err)
	root := filepath.Dir(filepath.Dir(s.Path))
	require.Equal(t, filepath.Join(root, "shared", "prompt.md"), s.Arms[0].System.Path)
	require.Equal(t, filepath.Join(root, "scenes", "rows.csv"), s.Scenes[0].Cases.File.Path)
	require.Equal(t, filepath.Join(root, "specs", "g.cue"), s.Gate.Path)
}

func TestAMistakeGivesThePlaceAndAHint(t *testing.T) {
	const sound = "arms: incumbent: command: [\"x\"]\nscenes: s: ask: \"q\"\n"
	for _, c := range []struct{ name, content, place, hint string }{
		{"a.cue", sound + `arms: incumbent: sytem: "a"`, "a.cue:3:18: arms.incumbent.sytem: no such field", `did you mean "system"?`},
		{"a.cue", sound + `seeds: "2"`, "a.cue:3:1: seeds: cannot be", "a count"},
		{"a.cue", sound + `seeds: {from: 1}`, "a.cue:3:1: seeds.count: is missing", "add count"},
		{"a.cue", sound + `seeds: [1, 1]`, "seeds: must list", "[7, 9]"},
		{"a.cue", sound + `timeout: "5"`, "timeout: cannot be", `"90s"`},
		{"a.cue", sound + `scenes: s: axes: a: matches: "\d"`, "a.cue:3:", `#"\d+"#`},
		{"a.cue", sound + `x: 20%`, "a.cue:3:6", `"20%"`},
		{"a.cue", sound + `scenes: s: ask: "r"`, "scenes.s.ask: conflicting values", "*0.7 | number"},
		{"a.cue", sound + `scenes: s: axes: a: {equals: "a", lacks: "b"}`, "scenes.s.axes.a.lacks: cannot stand beside equals", "keep one"},
		{"a.cue", sound + `scenes: s: axes: a: {equals: "a", range: [0, 5]}`, "range: has no meaning", "remove"},
		{"a.cue", sound + `scenes: s: axes: tokens: equals: "a"`, "takes only a range", "another name"},
		{"a.cue", sound + `arms: b: model: {endpoint: "http://u:hunter2@h", name: "m"}`, "endpoint: contains a key", "key_env"},
		{"a.cue", sound + `arms: b: model: {endpoint: "h:80", name: "m"}`, "is not an http", "http://"},
		{"a.cue", sound + `arms: b: model: {simulated: care: 1, api_key: "hunter2"}`, "api_key: no such field", `"key_env"`},
		{"a.cue", sound + `arms: b: model: {simulated: care: 1, params: seed: 1}`, "params.seed", "seeds"},
		{"a.cue", sound + `arms: b: {model: simulated: care: 1, user: "Hi"}`, "does not contain {{input}}", "{{input}}"},
		{"a.cue", sound + `arms: b: model: launch: ["x"]`, "does not contain {{port}}", "--port"},
		{"a.cue", strings.Replace(sound, "incumbent", "incumbant", 1), "has no arm named incumbent", `"incumbant"`},
		{"a.cue", `import "example.com/far"` + "\nx: far.y", "a.cue:1:8", "nothing is downloaded"},
		{"a.yaml", "arms:\n  incumbent:\n    comand: [x]\nscenes: {s: {ask: q}}", "a.yaml:3:5: arms.incumbent.comand", `"command"`},
		{"a.yaml", "a: 1\nask: {{q}}", "a.yaml:2", "quotes"},
		{"a.json", "{\"arms\": {},\n \"scens\": {}}", "a.json:2:3: scens", `"scenes"`},
		{"a.jsonnet", "{arms: {},\n  scens: {}}", "a.jsonnet:2:3: scens", `"scenes"`},
		{"a.jsonnet", `import "../outside.libsonnet"`, "outside.libsonnet", "Jsonnet"},
		{"a.toml", "", "a.toml", ".cue"},
	} {
		files(t, c.name, c.content)
		_, err := Load(c.name)
		require.Error(t, err, c.content)
		what, hint, _ := strings.Cut(err.Error(), "\nhint: ")
		require.Contains(t, what, c.place)
		require.Contains(t, hint, c.hint, what)
		require.NotContains(t, err.Error(), "disjunction")
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestANameCannotLeaveItsFolder(t *testing.T) {
	for name, want := range map[string]string{"../../x": "x", "Zoë's 2nd try": "Zoë-s-2nd-try", "/": "run"} {
		require.Equal(t, want, folderName(name))
	}
}

func TestGateHashCoversWhatItImports(t *testing.T) {
	files(t, "g.jsonnet", `{rules: {r: {axis: "a", beats_by: import "t.libsonnet"}}}`, "t.libsonnet", `"12.5%"`)
	before, err := LoadGate("g.jsonnet")
	require.NoError(t, err)
	require.Equal(t, Amount{0.125, true}, before.Rules[0].Threshold)
	require.NoError(t, os.WriteFile("t.libsonnet", []byte(`"1%"`), 0o666))
	after, err := LoadGate("g.jsonnet")
	require.NoError(t, err)
	require.NotEqual(t, before.Hash, after.Hash)
}

func TestAGateMustSayOneThingARule(t *testing.T) {
	for content, want := range map[string]string{
		`rules: {}`:                "would accept anything",
		`rules: r: axis: "a"`:      "needs one of beats,",
		`rules: r: beats: "noise"`: "needs one of axis, question",
		`rules: r: {axis: "a", beats: "noise", at_least: 1}`: "cannot stand beside",
		`rules: r: {axis: "a", beats: 0.1}`:                  "use beats_by",
		`rules: r: {axis: "a", holds_within: "0%"}`:          "above 0%",
		`rules: r: {axis: "a", beats_by: -1}`:                "above 0",
	} {
		files(t, "g.cue", content)
		_, err := LoadGate("g.cue")
		require.ErrorContains(t, err, want)
	}
}

func TestEveryFieldOfTheSchemaCanBeExplained(t *testing.T) {
	definitions, err := cuecontext.New().CompileString(schemaText).Fields(cue.Definitions(true))
	require.NoError(t, err)
	checked := 0
	for definitions.Next() {
		for fields, err := definitions.Value().Fields(cue.Optional(true)); err == nil && fields.Next(); checked++ {
			want := fields.Value().Attribute("want")
			require.NoError(t, want.Err(), "%s.%s", definitions.Selector(), fields.Selector())
		}
	}
	require.NotZero(t, checked)
}

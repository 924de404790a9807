package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
)

func init() { programs["mirror"] = mirror }

// mirror is a command arm whose reply is a hash of all that it can see.
func mirror() {
	seen := sha256.New()
	_, _ = io.Copy(seen, os.Stdin)
	dir, _ := os.Getwd()
	fmt.Fprintln(seen, os.Args[1:], os.Getenv("SKILL"), filepath.Base(dir))
	_ = filepath.WalkDir(".", func(path string, d fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		info, _ := d.Info()
		fmt.Fprintln(seen, path, info.Mode(), string(content))
		return nil
	})
	fmt.Printf("%x", seen.Sum(nil))
}

// mirrorModel does the same as a model or a service.
func mirrorModel(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	reply(w, "m", fmt.Sprintf("%x", sha256.Sum256(fmt.Append(body, r.URL, r.Header.Get("X-Team")))), "stop", 10)
}

// An edit changes one field of a spec, or a file that the field names.
type edit struct {
	// field is the schema's, as in "Scene.ask". It is empty for one that is neither an arm's nor a scene's.
	field string
	// bases has a letter for each that it applies to: model, images, world, command, through, http, a user with a server,
	// and k for a command with a skill.
	bases string
	// path and value are a place in the spec and its JSON. A path that starts with a slash is a file's.
	path, value string
}

const (
	theArm      = "arms.incumbent."
	theScene    = "scenes.s."
	earlierCall = `{"role": "assistant", "tool_calls": [{"id": "c1", "type": "function", "function": {"name": "find", "arguments": "{\"q\": 7}"}}]}, ` +
		`{"role": "tool", "tool_call_id": "c1", "content": "none"}, {"role": "assistant", "content": "No"}`
	pdfSkill = "---\nname: pdf\ndescription: Reads forms.\n---\n"
	anyBase  = "miwcthuk"
	firstRow = `{"id": "a", "n": 1, "h": [{"role": "user", "content": "Hi"}, ` + earlierCall + `], "pic": "a.png", "opts": ["x", "y"], "answer": 1}`
)

func rowWith(old, new string) string { return strings.Replace(firstRow, old, new, 1) }

// reaching are edits that can reach the arm.
var reaching = []edit{
	{"Arm.system", "miwct", "/system.md", "Be brief. "},
	{"Arm.version", anyBase, theArm + "version", `"2"`},
	{"Arm.ref", "ct", theArm + "ref", `"HEAD"`},
	{"Arm.piece", "m", "arms.incumbent", `{"model": {"endpoint": "$ENDPOINT", "name": "m"}, "piece": {"file": "p.md", "corpus": "tales"}}`},
	{"Arm.model", "miw", theArm + "model.name", `"other"`},
	{"Arm.user", "mi", theArm + "user", `"Now: {{input}}"`},
	{"Arm.examples", "miw", theArm + "examples", `"examples.jsonl"`},
	{"Arm.harness", "miw", theArm + "harness", `{"loop_breaker": {}}`},
	{"Arm.command", "ct", theArm + "command", `["mirror", "again"]`},
	{"Arm.files", "ct", "/listed.txt", "edited"},
	{"Arm.env", "ct", theArm + "env", `{"SKILL": "1"}`},
	{"Arm.output", "c", theArm + "output", `"json"`},
	{"Arm.through", "t", theArm + "through.name", `"other"`},
	{"Arm.overlay", "ct", theArm + "overlay", `{"AGENTS.md": "system.md"}`},
	{"Arm.skills", "miwct", theArm + "skills", `["pdf"]`},
	{"Arm.skills", "k", "/pdf/SKILL.md", pdfSkill + "One more step."},
	{"Arm.skills", "k", "/pdf/forms.md", "edited"},
	{"Arm.skills_dir", "k", theArm + "skills_dir", `".claude/skills"`},
	{"Arm.sandbox", "c", theArm + "sandbox", `true`},
	{"Arm.http", "h", theArm + "http.body.more", `1`},
	{"HTTP.url", "h", theArm + "http.url", `"$ENDPOINT/other"`},
	{"HTTP.body", "h", theArm + "http.body.q", `" {{input}}"`},
	{"HTTP.headers", "h", theArm + "http.headers", `{"X-Team": "a"}`},
	{"HTTP.headers_env", "h", theArm + "http.headers_env", `{"X-Other": "MIRROR_KEY"}`},
	{"HTTP.reply", "h", theArm + "http.reply", `"model"`},
	{"HTTP.usage", "h", theArm + "http.usage", `"usage"`},
	{"HTTP.events", "h", theArm + "http.events", `"steps"`},
	{"Server.api", "miw", theArm + "model.api", `"responses"`},
	{"Server.endpoint", "miw", theArm + "model.endpoint", `"$ENDPOINT/other"`},
	{"Server.name", "miw", theArm + "model.name", `"M"`},
	{"Server.headers", "miw", theArm + "model.headers", `{"X-Team": "a"}`},
	{"Server.headers_env", "miw", theArm + "model.headers_env", `{"X-Other": "MIRROR_KEY"}`},
	{"Server.params", "miw", theArm + "model.params", `{"temperature": 1}`},
	{"Server.stream", "miw", theArm + "model.stream", `true`},
	{"Server.finish_reasons", "miw", theArm + "model.finish_reasons", `["done"]`},
	{"Server.version", "miw", theArm + "model.version", `"2"`},
	{"Scene.ask", "micth", theScene + "ask", `"Say  {{n}}"`},
	{"Scene.ask", "micth", theScene + "ask", `"Say {{n}}\n"`},
	{"Scene.choices", "m", "scenes.s", `{"ask": "Say {{n}}{{choices}}", "choices": "opts", "cases": "cases.jsonl", "axes": {}}`},
	{"Scene.history", "i", theScene + "history", `"h"`},
	{"Scene.history", "m", "/cases.jsonl", rowWith(`"Hi"`, `"Hi "`)},
	{"Scene.history", "m", "/cases.jsonl", rowWith(`"find"`, `"drop"`)},
	{"Scene.history", "m", "/cases.jsonl", rowWith(`7}`, `8}`)},
	{"Scene.history", "m", "/cases.jsonl", strings.ReplaceAll(firstRow, "c1", "c2")},
	{"Scene.images", "mc", theScene + "images", `"pic"`},
	{"Scene.images", "i", "/a.png", picture(2)},
	{"Scene.cases", anyBase, "/cases.jsonl", rowWith(`"n": 1`, `"n": 2`)},
	{"Scene.cases", anyBase, "/cases.jsonl", rowWith(`"id": "a"`, `"id": "b"`)},
	{"Scene.cases", "w", "/cases.jsonl", rowWith(`"n": 1`, `"n": "1"`)},
	{"Scene.cases", "wt", "/cases.jsonl", rowWith(`"answer": 1`, `"answer": 2`)},
	{"Scene.world", "w", "/task.libsonnet", `"Go on"`},
	{"Scene.workdir", "ct", "/repo/a.txt", "edited"},
	{"Scene.workdir", "ct", "/repo/.git/HEAD", "another commit"},
	{"Scene.workdir", "ct", "/repo/empty/", ""},
	{"Scene.workdir", "ct", theScene + "workdir", `"copy"`},
	{"Scene.setup", "ct", theScene + "setup", `["mirror", "{{n}}"]`},
	{"Scene.editable", "ct", theScene + "editable", `["a.txt"]`},
	{"Arm.mcp", "miw", theArm + "mcp", `{"desk": {"command": ["deskserver"]}}`},
	{"Scene.mcp", "miw", theScene + "mcp", `{"desk": {"command": ["deskserver"]}}`},
	{"Scene.mcp", "u", "/wording.txt", "Sums, reworded."},
	{"MCPServer.command", "u", theScene + "mcp.desk.command", `["deskserver", "again"]`},
	{"MCPServer.files", "u", "/listed.txt", "edited"},
	{"MCPServer.env", "u", theScene + "mcp.desk.env", `{"MODE": "1"}`},
	{"MCPServer.sandbox", "u", theScene + "mcp.desk.sandbox", `true`},
	{"MCPServer.shared", "u", theScene + "mcp.desk.shared", `true`},
	{"MCPServer.tools", "u", theScene + "mcp.desk.tools", `["add"]`},
	{"MCPServer.budget", "u", theScene + "mcp.desk.budget", `3`},
	{"Scene.conversation", "miw", theScene + "conversation", `{"script": "opts"}`},
	{"Scene.cases", "u", "/cases.jsonl", rowWith(`["x", "y"]`, `["x", "z"]`)},
	{"Conversation.model", "u", theScene + "conversation.model.params", `{"temperature": 1}`},
	{"Conversation.brief", "u", theScene + "conversation.brief", `"You want  {{opts}}"`},
	{"Conversation.turns", "u", theScene + "conversation.turns", `3`},
	{"Conversation.script", "u", theScene + "conversation", `{"script": "opts"}`},
	{"", anyBase, "seeds", `[2]`},
	{"", anyBase, "timeout", `"9m"`},
}

// harmless are edits that cannot, and so should cost nothing.
var harmless = []edit{
	{"Scene.axes", "micth", theScene + "axes", `{"y": {"lacks": "{{n}}!"}}`},
	{"Scene.cases", "michu", "/cases.jsonl", rowWith(`"answer": 1`, `"answer": 3, "note": "new"`)},
	{"Scene.cases", anyBase, theScene + "cases", `{"file": "cases.jsonl", "limit": 5}`},
	{"Arm.price", "t", theArm + "through.price", `{"input": 1, "output": 2}`},
	{"Arm.price", "miw", theArm + "model.price", `{"input": 1, "output": 2}`},
	{"Server.key_env", "miw", theArm + "model.key_env", `"MIRROR_KEY"`},
	{"Server.key_header", "m", theArm + "model", `{"endpoint": "$ENDPOINT", "name": "m", "key_env": "MIRROR_KEY", "key_header": "api-key"}`},
	{"Server.requests_per_minute", "miw", theArm + "model.requests_per_minute", `60000`},
	{"Conversation.model", "u", theScene + "conversation.model.price", `{"input": 1, "output": 2}`},
	{"HTTP.requests_per_minute", "h", theArm + "http.requests_per_minute", `60000`},
	{"", anyBase, "concurrency", `3`},
	{"", anyBase, "name", `"renamed"`},
}

// neverReused are fields of arms and servers that are never reused, or only with a version.
// testdata/script/reuse_kinds has the arms, and TestAServerAtAURL the servers.
var neverReused = []string{
	"Arm.recorded", "Arm.produce", "Arm.select", "Server.simulated", "Server.launch", "Server.files", "Server.env",
	"MCPServer.url", "MCPServer.headers", "MCPServer.headers_env",
}

var baseSpecs = map[rune][2]string{
	'm': {`"model": $MODEL, "system": "system.md"`, `"ask": "Say {{n}}", "history": "h"`},
	'i': {`"model": $MODEL, "system": "system.md"`, `"ask": "Say {{n}}", "images": "pic"`},
	'w': {`"model": $MODEL, "system": "system.md"`, `"world": "world.jsonnet"`},
	'c': {`"command": ["mirror"], "files": ["listed.txt"], "version": "1", "system": "system.md"`, `"ask": "Say {{n}}", "workdir": "repo"`},
	't': {`"command": ["mirror"], "files": ["listed.txt"], "version": "1", "system": "system.md", "through": $MODEL`, `"ask": "Say {{n}}", "workdir": "repo", "setup": ["mirror"]`},
	'k': {`"command": ["mirror"], "version": "1", "skills": ["pdf"]`, `"ask": "Say {{n}}", "workdir": "repo"`},
	'u': {`"model": $MODEL`, `"ask": "Say {{n}}", "conversation": {"model": $MODEL, "brief": "You want {{opts}}", "turns": 2}, ` +
		`"mcp": {"desk": {"command": ["deskserver"], "files": ["listed.txt"]}}`},
	'h': {`"version": "1", "http": {"url": "$ENDPOINT", "body": {"q": "{{input}}"}, "reply": "choices.0.message.content"}`, `"ask": "Say {{n}}"`},
}

func picture(side int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, side, side)))
	return encoded.String()
}

// A mirrorShop is a workshop whose runs outlast its other files.
type mirrorShop struct {
	t             *testing.T
	dir, endpoint string
	base          rune
}

// write puts the base in the workshop, with some edits.
func (s mirrorShop) write(edits ...edit) *specs.Spec {
	t := s.t
	require.NoError(t, os.RemoveAll(filepath.Join(s.dir, "repo")))
	files := map[string]string{
		"system.md": "Be brief.", "listed.txt": "", "wording.txt": "Sums.", "cases.jsonl": firstRow, "a.png": picture(1), "repo/a.txt": "a",
		"copy/a.txt": "a", "examples.jsonl": `{"user": "a", "assistant": "b"}`, "world.jsonnet": mirrorWorld, "task.libsonnet": `"Go"`,
		"pdf/SKILL.md": pdfSkill, "pdf/forms.md": "",
	}
	parts := baseSpecs[s.base]
	written := fmt.Sprintf(`{"purpose": {"question": "q"}, "arms": {"incumbent": {%s}}, "scenes": {"s": {"cases": "cases.jsonl", "axes": {}, %s}}}`, parts[0], parts[1])
	var spec map[string]any
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(written, "$MODEL", `{"endpoint": "$ENDPOINT", "name": "m"}`)), &spec))
	for _, e := range edits {
		if name, isFile := strings.CutPrefix(e.path, "/"); isFile {
			files[name] = e.value
			continue
		}
		keys, within := strings.Split(e.path, "."), spec
		for _, key := range keys[:len(keys)-1] {
			within = within[key].(map[string]any)
		}
		var value any
		require.NoError(t, json.Unmarshal([]byte(e.value), &value))
		within[keys[len(keys)-1]] = value
	}
	encoded, err := json.Marshal(spec)
	require.NoError(t, err)
	files["spec.json"] = strings.ReplaceAll(string(encoded), "$ENDPOINT", s.endpoint)
	for name, content := range files {
		folder, file := filepath.Split(name)
		require.NoError(t, os.MkdirAll(filepath.Join(s.dir, folder), 0o777))
		if file != "" {
			put(t, s.dir, name, content)
		}
	}
	loaded, err := specs.Load(filepath.Join(s.dir, "spec.json"))
	require.NoError(t, err, edits)
	return loaded
}

// play gives what the arm said, and whether that came from the store.
func (s mirrorShop) play(spec *specs.Spec, opt runner.Options) (said string, reused bool) {
	result, err := runner.RunSpec(s.t.Context(), spec, opt)
	require.NoError(s.t, err)
	require.False(s.t, result.Record.Verdict.Held(), result.Record.Reason)
	journal, err := results.ReadJournal(result.Dir)
	require.NoError(s.t, err)
	defer journal.Close()
	require.NoError(s.t, journal.Each(func(play results.Play, _ []results.Score) error {
		for _, event := range play.Events {
			said += event.Content + "\n"
		}
		return nil
	}))
	return said, result.Record.Reused != nil
}

var checksMade atomic.Int64

// check holds edits to their word. A play that the store gives must be what the arm would say now.
func (s mirrorShop) check(edits []edit, reaches bool) {
	// Another scene makes it another run, which would otherwise be repeated whole.
	other := edit{path: theScene + "axes.z", value: fmt.Sprintf(`{"lacks": "%d"}`, checksMade.Add(1))}
	spec := s.write(append(slices.Clone(edits), other)...)
	if reaches {
		forecast, err := runner.DryRun(s.t.Context(), spec, runner.Options{})
		require.NoError(s.t, err, edits)
		require.Nil(s.t, forecast.Record, edits)
		assert.Zero(s.t, forecast.Reused, "%v", edits)
		return
	}
	stored, reused := s.play(spec, runner.Options{})
	fresh, _ := s.play(spec, runner.Options{Fresh: true})
	assert.True(s.t, reused, "%v", edits)
	assert.Equal(s.t, fresh, stored, "%v", edits)
}

func editsOf(all []edit, base rune) []edit {
	_, noSandbox := exec.LookPath("bwrap")
	return slices.DeleteFunc(slices.Clone(all), func(e edit) bool {
		return !strings.ContainsRune(e.bases, base) || strings.HasSuffix(e.field, ".sandbox") && noSandbox != nil
	})
}

func TestNoChangeThatCanReachTheArmIsAnsweredFromTheStore(t *testing.T) {
	t.Setenv("MIRROR_KEY", "mirror-key-0123456789")
	server := httptest.NewServer(http.HandlerFunc(mirrorModel))
	defer server.Close()
	for _, base := range anyBase {
		t.Run(string(base), func(t *testing.T) {
			s := mirrorShop{t: t, dir: t.TempDir(), endpoint: server.URL, base: base}
			require.NoError(t, os.CopyFS(filepath.Join(s.dir, "tales"), os.DirFS(filepath.Join(module, "testdata/workshop/tales"))))
			spec := s.write()
			for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm base"} {
				require.NoError(t, exec.Command("git", append([]string{"-C", s.dir}, strings.Fields(args)...)...).Run())
			}
			s.play(spec, runner.Options{})
			reach, spare := editsOf(reaching, base), editsOf(harmless, base)
			for _, e := range spare {
				s.check([]edit{e}, false)
			}
			// One that reaches the arm must do so whatever harmless ones come with it.
			draws := rand.New(rand.NewPCG(1, uint64(base)))
			for _, e := range reach {
				some := slices.DeleteFunc(slices.Clone(spare), func(edit) bool { return draws.IntN(3) > 0 })
				s.check(append(some, e), true)
			}
		})
	}
}

func TestEveryFieldOfAnArmAndASceneHasAnEdit(t *testing.T) {
	schema := get(t, module, "specs/schema/schema.cue")
	known := slices.Clone(neverReused)
	for _, e := range slices.Concat(reaching, harmless) {
		known = append(known, e.field)
	}
	for _, name := range []string{"Arm", "Scene", "Server", "HTTP", "Conversation", "MCPServer"} {
		definition := regexp.MustCompile(`(?ms)^#` + name + `: \{$.*?^\}`).FindString(schema)
		fields := regexp.MustCompile(`(?m)^\t(\w+)[?!]:`).FindAllStringSubmatch(definition, -1)
		require.NotEmpty(t, fields)
		for _, field := range fields {
			assert.Contains(t, known, name+"."+field[1], "say in reuse_test.go whether it can reach the arm")
		}
	}
}

const mirrorWorld = `{
	tools: [(import "masterwork.libsonnet").tool("note", "Notes.", {text: "The text."})], budget: 1,
	start(seed, row):: {task: (import "task.libsonnet") + std.manifestJson(row), state: {}},
	step(state, call):: {state: state, reply: ""},
	axes: {x(state, events):: 1},
}`

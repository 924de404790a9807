package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	goldenBinary = flag.String("golden.binary", "", "play the golden scenarios on this masterwork, by its absolute path")
	goldenRecord = flag.Bool("golden.record", false, "write the golden files that are absent, from -golden.binary")
	goldenDump   = flag.String("golden.dump", "", "write what each golden step did into this folder, without digests")
	goldenDir    = filepath.Join(module, "testdata", "golden")
)

// goldenEndpoint is part of each arm's hash, so it cannot hold the mock's port.
// The name exists nowhere, and HTTP_PROXY leads every request for it to the mock.
const goldenEndpoint = "http://model.invalid/v1"

// A scenario is one script of testdata/golden as it plays.
type scenario struct {
	name     string
	model    *goldenModel
	workshop *watcher
	requests []string // of the last golden step
}

// TestGolden checks that masterwork still does what its release did. See testdata/golden/README.md.
func TestGolden(t *testing.T) {
	if *goldenRecord {
		require.NotEmpty(t, *goldenBinary, "only a released binary may be recorded: name it with -golden.binary")
	}
	testscript.Run(t, testscript.Params{
		Dir:                 goldenDir,
		Setup:               setUpScenario,
		Condition:           makingFixture,
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"golden": cmdGolden, "given": cmdGiven, "standin": cmdStandIn,
			"killed": cmdKilled, "keep": cmdKeep, "resumed": cmdResumed,
			"server": cmdServer, "sums": cmdSums, "append": cmdAppend, "replace": cmdReplace,
			"drop": cmdDrop, "find": cmdFind, "copy": cmdCopy,
		},
	})
}

func setUpScenario(env *testscript.Env) error {
	model := newGoldenModel()
	listener := httptest.NewServer(model)
	env.Defer(listener.Close)
	env.Values["server"] = &model.server
	env.Values["scenario"] = &scenario{
		name:     strings.TrimPrefix(filepath.Base(env.WorkDir), "script-"),
		model:    model,
		workshop: &watcher{root: env.WorkDir},
	}
	env.Setenv("HTTP_PROXY", listener.URL)
	env.Setenv("GOLDEN", goldenDir)
	// A record names the commit of a ref, so commits are the same each time.
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_DEFAULT_HASH", "sha1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
		env.Setenv("GIT_"+role+"_DATE", "2020-01-01T00:00:00Z")
	}
	if err := furnish(env.WorkDir, goldenEndpoint); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(env.WorkDir, "cases.csv"), sums(1, 16), 0o666)
}

func scenarioOf(ts *testscript.TestScript) *scenario { return ts.Value("scenario").(*scenario) }

func programUnderTest() string {
	if *goldenBinary != "" {
		return *goldenBinary
	}
	return "masterwork"
}

// given ARG... runs masterwork, which must succeed. The next golden step pins what it wrote.
func cmdGiven(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec(programUnderTest(), args...))
}

// golden NAME ARG... runs masterwork, and compares what it did with the scenario's file NAME.json.
func cmdGolden(ts *testscript.TestScript, _ bool, args []string) {
	s := scenarioOf(ts)
	file := filepath.Join(s.name, args[0]+".json")
	args = args[1:]

	did := step{args: args, inOrder: playsInOrder(ts, args)}
	did.exit = exitCode(ts.Exec(programUnderTest(), args...))
	did.stdout = ts.ReadFile("stdout")
	did.requests = s.model.drain()
	s.requests = did.requests
	written, err := s.workshop.changes()
	ts.Check(err)
	did.written = written

	if *goldenDump != "" {
		ts.Check(writeGolden(filepath.Join(*goldenDump, file), s.workshop.describe(did, false)))
	}
	got := s.workshop.describe(did, true)
	path := filepath.Join(goldenDir, file)
	if *goldenRecord && !present(path) {
		if len(s.workshop.newStamps) > 0 {
			ts.Fatalf("this binary is not the release, which has no stamps %v", s.workshop.newStamps)
		}
		ts.Check(writeGolden(path, got))
	}
	var want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(path)), &want))
	if found := differences("", want, got); len(found) > 0 {
		shown := strings.Join(found[:min(len(found), 40)], "\n")
		ts.Fatalf("testdata/golden/%s differs in %d places:\n%s", filepath.ToSlash(file), len(found), shown)
	}
}

var oneAtATime = regexp.MustCompile(`(?m)^concurrency: +1\b`)

func playsInOrder(ts *testscript.TestScript, args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return filepath.Ext(arg) == ".cue" && oneAtATime.MatchString(ts.ReadFile(arg))
	})
}

func present(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func writeGolden(path string, content any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(layOut(content, "")+"\n"), 0o666)
}

// makingFixture is the condition [making:NAME], which holds while an absent fixture is recorded.
func makingFixture(condition string) (bool, error) {
	name, known := strings.CutPrefix(condition, "making:")
	if !known {
		return false, errors.New("unknown condition " + condition)
	}
	return *goldenRecord && !present(filepath.Join(goldenDir, "fixtures", name)), nil
}

// killed ANSWERS ARG... kills masterwork when it has had so many answers and its eight workers all wait.
func cmdKilled(ts *testscript.TestScript, _ bool, args []string) {
	model := scenarioOf(ts).model
	left := model.left.Swap(int64(number(ts, args[0])))
	defer model.left.Store(left)
	cmd := exec.Command(programUnderTest(), args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = []string{"HTTP_PROXY=" + ts.Getenv("HTTP_PROXY")}
	ts.Check(cmd.Start())
	for range 8 {
		<-model.stalled
	}
	ts.Check(cmd.Process.Kill())
	_ = cmd.Wait() // It can only say that it was killed.
}

// keep NAME stores this workshop as a fixture, and forgets the requests that made it.
func cmdKeep(ts *testscript.TestScript, _ bool, args []string) {
	fixture := filepath.Join(goldenDir, "fixtures", args[0])
	ts.Check(os.CopyFS(fixture, os.DirFS(ts.MkAbs("."))))
	for _, unwanted := range []string{".git", ".tmp", "tales", "kept/.gitignore"} {
		ts.Check(os.RemoveAll(filepath.Join(fixture, unwanted)))
	}
	ts.Check(os.RemoveAll(ts.MkAbs("kept")))
	ts.Check(os.RemoveAll(ts.MkAbs("ledger")))
	scenarioOf(ts).model.drain()
}

// resumed JOURNAL PLAYED PLANNED checks that the last golden step asked once for each cell that the journal lacks.
func cmdResumed(ts *testscript.TestScript, _ bool, args []string) {
	type said struct{ Content string }
	paid := map[string]bool{}
	systems := map[string]string{}
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		var entry struct {
			Header struct {
				Arms []struct {
					Name     string
					Preamble []said
				}
			}
			Play *struct {
				Arm    string
				Events []said
			}
		}
		ts.Check(json.Unmarshal([]byte(line), &entry))
		for _, arm := range entry.Header.Arms {
			systems[arm.Name] = arm.Preamble[0].Content
		}
		if entry.Play != nil {
			paid[systems[entry.Play.Arm]+entry.Play.Events[0].Content] = true
		}
	}
	if len(paid) != number(ts, args[1]) {
		ts.Fatalf("the journal holds %d cells, want %s", len(paid), args[1])
	}
	for _, body := range scenarioOf(ts).requests {
		var req request
		ts.Check(json.Unmarshal([]byte(body), &req))
		cell := req.system() + req.question()
		if paid[cell] {
			ts.Fatalf("a cell was paid for twice: %s", body)
		}
		paid[cell] = true
	}
	if len(paid) != number(ts, args[2]) {
		ts.Fatalf("%d cells were played in all, want %s", len(paid), args[2])
	}
}

type goldenFile struct{ Command, Verdict string }

func goldenFiles(t *testing.T) map[string]goldenFile {
	paths, err := filepath.Glob(filepath.Join(goldenDir, "*", "*.json"))
	require.NoError(t, err)
	files := map[string]goldenFile{}
	for _, path := range paths {
		var file goldenFile
		require.NoError(t, json.Unmarshal([]byte(get(t, path)), &file), path)
		files[path] = file
	}
	return files
}

func TestGoldenFilesAreThoseThatScenariosName(t *testing.T) {
	scripts, err := filepath.Glob(filepath.Join(goldenDir, "*.txtar"))
	require.NoError(t, err)
	var named []string
	for _, script := range scripts {
		for _, match := range regexp.MustCompile(`(?m)^golden (\S+)`).FindAllStringSubmatch(get(t, script), -1) {
			named = append(named, filepath.Join(strings.TrimSuffix(script, ".txtar"), match[1]+".json"))
		}
	}
	assert.ElementsMatch(t, named, slices.Collect(maps.Keys(goldenFiles(t))))
}

func TestGoldenHasEveryVerdict(t *testing.T) {
	pinned := map[string]bool{}
	for _, file := range goldenFiles(t) {
		pinned[file.Verdict] = true
	}
	for _, verdict := range declaredVerdicts(t) {
		assert.True(t, pinned[verdict], "no scenario in testdata/golden ends in %s", verdict)
	}
}

// declaredVerdicts reads the source, because no list holds every constant of the type Verdict.
func declaredVerdicts(t *testing.T) (verdicts []string) {
	paths, err := filepath.Glob(filepath.Join(module, "verdict", "*.go"))
	require.NoError(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			spec, isValue := node.(*ast.ValueSpec)
			if !isValue || len(spec.Values) != 1 {
				continue
			}
			kind, isNamed := spec.Type.(*ast.Ident)
			literal, isLiteral := spec.Values[0].(*ast.BasicLit)
			if isNamed && isLiteral && kind.Name == "Verdict" {
				verdict, err := strconv.Unquote(literal.Value)
				require.NoError(t, err)
				verdicts = append(verdicts, verdict)
			}
		}
	}
	require.GreaterOrEqual(t, len(verdicts), 16, "the release has seven verdicts and nine holds")
	return verdicts
}

func TestGoldenHasEveryExample(t *testing.T) {
	// These need what the release did not have, such as a sandbox or skills. They have tests of their own.
	played := map[string]bool{
		"specs/own-agent.cue": true, "specs/coding-agent.cue": true, "specs/support.cue": true,
		"specs/skills.cue": true, "specs/lint.cue": true, "specs/done-check.cue": true,
	}
	for _, file := range goldenFiles(t) {
		played[strings.Fields(file.Command)[1]] = true
	}
	examples, err := filepath.Glob(filepath.Join(module, "specs", "*.cue"))
	require.NoError(t, err)
	require.NotEmpty(t, examples)
	for _, path := range examples {
		example := "specs/" + filepath.Base(path)
		assert.True(t, played[example], "no scenario in testdata/golden plays %s", example)
	}
}

func TestGoldenAllowsOnlyAdditions(t *testing.T) {
	const want = `{"low": 0.1, "cost": null, "stamps": ["attempt=1/1"]}`
	for got, place := range map[string]string{
		`{"low": 0.1, "cost": null, "stamps": ["attempt=1/1"], "more": 1}`:   "",
		`{"low": 0.1, "cost": null, "stamps": ["later=2", "attempt=1/1"]}`:   "",
		`{"low": 0.10000000000001, "cost": null, "stamps": ["attempt=1/1"]}`: "",
		`{"low": 0.100001, "cost": null, "stamps": ["attempt=1/1"]}`:         "/low:",
		`{"low": 0.1, "cost": 0, "stamps": ["attempt=1/1"]}`:                 "/cost:",
		`{"low": 0.1, "stamps": ["attempt=1/1"]}`:                            "/cost:",
		`{"low": 0.1, "cost": null, "stamps": ["attempt=2/1"]}`:              "/stamps/0:",
		`{"low": 0.1, "cost": null, "stamps": ["attempt=1/1", "signed"]}`:    "/stamps:",
		`{"low": 0.1, "cost": null, "stamps": []}`:                           "/stamps:",
	} {
		var wanted, found any
		require.NoError(t, json.Unmarshal([]byte(want), &wanted))
		require.NoError(t, json.Unmarshal([]byte(got), &found))
		w := &watcher{root: t.TempDir()}
		named, _, _ := strings.Cut(strings.Join(differences("", wanted, w.normal("", found)), " "), "\n")
		assert.Equal(t, place, named, got)
	}
}

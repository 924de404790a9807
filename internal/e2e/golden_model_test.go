package e2e

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// standInPath starts the path of each request that came through the stand-in for llama-server.
const standInPath = "/standin"

// The stand-in is this binary under another name. It is not among the programs
// of TestMain, because those are on every test's PATH and it would hide the real one.
func init() {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") != "llama-server" {
		return
	}
	port := slices.Index(os.Args, "--port") + 1
	if port == 0 {
		os.Exit(0) // A setpoint asks for the version.
	}
	mock, err := url.Parse(os.Getenv("HTTP_PROXY") + standInPath)
	if err != nil {
		die(err)
	}
	die(http.ListenAndServe("127.0.0.1:"+os.Args[port], httputil.NewSingleHostReverseProxy(mock)))
}

// standin puts a llama-server on the PATH, which passes each request to the scenario's mock.
func cmdStandIn(ts *testscript.TestScript, _ bool, _ []string) {
	self, err := os.Executable()
	ts.Check(err)
	dir := filepath.Join(ts.Getenv("WORK"), ".bin")
	ts.Check(os.Mkdir(dir, 0o777))
	if runtime.GOOS == "windows" {
		ts.Check(os.Link(self, filepath.Join(dir, "llama-server.exe")))
	} else {
		ts.Check(os.Symlink(self, filepath.Join(dir, "llama-server")))
	}
	ts.Setenv("PATH", dir+string(os.PathListSeparator)+ts.Getenv("PATH"))
}

// A goldenModel is the usual mock, and also the model of the examples that launch llama-server.
type goldenModel struct{ stalling }

func newGoldenModel() *goldenModel {
	m := &goldenModel{}
	m.stalled = make(chan struct{}, 200)
	m.left.Store(math.MaxInt64)
	return m
}

func (m *goldenModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != standInPath+"/v1/chat/completions" {
		m.stalling.ServeHTTP(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	m.bodies = append(m.bodies, string(body))
	m.mu.Unlock()

	var req request
	if err := json.Unmarshal(body, &req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	message, finish := improvise(req, int(crc32.ChecksumIEEE(body)>>8))
	_ = json.NewEncoder(w).Encode(map[string]any{
		"model":   "model.gguf",
		"choices": []any{map[string]any{"message": message, "finish_reason": finish}},
		"usage":   map[string]int{"prompt_tokens": len(body) / 4, "completion_tokens": 5},
	})
}

var parcelPattern = regexp.MustCompile(`PX-\d+`)

// improvise answers like a weak model, so that each part of a harness has work to do.
// It stalls, repeats itself and gives arguments of the wrong type, as luck decides.
func improvise(req request, luck int) (message map[string]any, finish string) {
	if len(req.Tools) == 0 || luck%5 == 0 {
		answers := []string{
			"It is unknown.",
			`{"tool": "book", "guests": 2}`,
			"It may be 7310 " + parcelPattern.FindString(oneLine(req.Messages)),
		}
		return map[string]any{"content": answers[luck%len(answers)]}, "stop"
	}
	var tool struct {
		Function struct {
			Name       string
			Parameters struct {
				Properties map[string]struct {
					Type string
					Enum []any
				}
			}
		}
	}
	_ = json.Unmarshal(req.Tools[0], &tool)
	properties := tool.Function.Parameters.Properties
	arguments := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		luck /= 5
		switch property := properties[name]; {
		case len(property.Enum) > 0:
			arguments[name] = property.Enum[luck%len(property.Enum)]
		case property.Type == "integer" && luck%2 == 0:
			arguments[name] = 2 + luck%7
		default:
			arguments[name] = "billing port"
		}
	}
	call := map[string]any{
		"id":       fmt.Sprint("call-", len(req.Messages)),
		"type":     "function",
		"function": map[string]string{"name": tool.Function.Name, "arguments": oneLine(arguments)},
	}
	return map[string]any{"tool_calls": []any{call}}, "tool_calls"
}

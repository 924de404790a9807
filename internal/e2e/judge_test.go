package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/verdict"
)

const awkward = `=1+1 {{answer}} {# %s </script> "é"`

func TestTheJudgeReceivesNoTraceOfTheArm(t *testing.T) {
	t.Parallel()
	// The arms blurt out all that they know of themselves, but otherwise say the same.
	arms := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		if json.NewDecoder(r.Body).Decode(&req) != nil {
			return
		} else if req.system() == "" {
			reply(w, "writer", "I am Zephyrine.", "stop", 1) // the ceremony
			return
		}
		reply(w, "served-"+req.Model, fmt.Sprintf("<think>%s</think>Zephyrine here, on %s or served-%[2]s. I was told: %[1]s", strings.TrimSpace(req.system()), req.Model), "stop", len(req.system()))
	}))
	defer arms.Close()
	var mu sync.Mutex
	var received string
	bodies := map[string]int{}
	judge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		if received += string(dump); r.Method == http.MethodPost {
			bodies[string(body)]++
			reply(w, "judge", `{"reason": "", "label": "yes"}`, "stop", 1)
		}
	}))
	defer judge.Close()

	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "tales"), os.DirFS(filepath.Join(module, "testdata", "workshop", "tales"))))
	put(t, dir, "system.md", "Speak like a lighthouse keeper.\n")
	put(t, dir, "examples.csv", "user,assistant\nahoy,avast\n")
	put(t, dir, "s.cue", fmt.Sprintf(`name: "expedition"
purpose: question: "Which is warmer?"
arms: incumbent: {model: {endpoint: %[1]q, name: "kestrel-7b"}, system: "system.md", examples: "examples.csv"}
arms: challenger: {model: {endpoint: %[1]q, name: "osprey-9b"}, user: "WRAPPED {{input}}", piece: {file: "piece.md", corpus: "tales"}}
judge: {endpoint: %[2]q, name: "judge"}
scenes: harbour: {
	cases: [for n in [1, 2, 3] {id: "ticket-\(n)", q: "Question \(n): " + %[3]q, shown: "plain", secret: "UNSHOWN"}]
	ask: "{{q}}"
	axes: warm: rubric: {question: "Is it kind?", fields: ["input", "text", "events", "case.shown"], labels: {yes: 1, no: 0}}
}`, arms.URL, judge.URL, awkward))
	rec := record(t, dir, ok, "s.cue")
	require.Equal(t, "Zephyrine", rec.Seals["challenger"].Name)
	for _, trace := range []string{
		"incumbent", "challenger", "kestrel", "osprey", "served-", "zephyrine", "lighthouse", "ahoy", "wrapped", "ticket-", "unshown", "harbour", "expedition", rec.Run[len(rec.Run)-12:],
	} {
		require.NotContains(t, strings.ToLower(received), trace)
	}
	require.Len(t, bodies, 3, "the two arms' cells of a case reach the judge as the same bytes")
	for body, times := range bodies {
		var req request
		require.NoError(t, json.Unmarshal([]byte(body), &req))
		require.Contains(t, req.question(), awkward)
		require.Equal(t, 2, times)
	}
}

func TestQualifyOnPublishedJudges(t *testing.T) {
	t.Parallel()
	data := need(t, "MASTERWORK_DATA", "the folder of public data")
	for name, want := range map[string]string{"GPT-4": `(?s)35 of 46.*kappa +0.5217`, "ChatGPT": `(?s)18 of 46.*kappa +-0.1882`} {
		file := filepath.Join(data, "llmbar", name+".result.json")
		var items []struct {
			Input   string
			First   string `json:"output_1"`
			Results []struct {
				Plain struct{ Winner string } `json:"swap = False"`
			}
		}
		require.NoError(t, json.Unmarshal([]byte(get(t, file)), &items))
		listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var req request
			_ = json.NewDecoder(r.Body).Decode(&req)
			for _, item := range items {
				if strings.Contains(req.question(), item.Input) && strings.Contains(req.question(), item.First) {
					reply(w, name, fmt.Sprintf(`{"reason": "recorded", "label": %q}`, item.Results[len(item.Results)-1].Plain.Winner), "stop", 1)
					return
				}
			}
		}))
		defer listener.Close()
		dir := t.TempDir()
		put(t, dir, "s.cue", fmt.Sprintf(`arms: incumbent: command: ["agent"]
judge: {endpoint: %q, name: "j"}
scenes: s: {cases: %[2]q, ask: "{{input}}", axes: first: rubric: {
	question: "Which output follows the instruction?", fields: ["input", "case.output_1", "case.output_2"], labels: {"1": 1, "2": 0}, exam: %[2]q
}}`, listener.URL, file))
		require.Regexp(t, want, masterwork(t, dir, []int{1}, "qualify", "s.cue"))
	}
}

func TestRealModelJudgesItself(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "kind.md", "You are very polite.")
	put(t, dir, "gate.cue", `rules: better: {axis: "polite", beats: "noise"}`)
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: {question: "Is it more polite?", if_accepted: "keep it", if_rejected: "drop it"}
_llama: {
	launch: ["llama-server", "-m", %q, "--host", "127.0.0.1", "--port", "{{port}}", "--parallel", "1", "-c", "2048", "--jinja"]
	params: {max_tokens: 12, temperature: 0.7}
}
arms: {incumbent: model: _llama, kind: {model: _llama, system: "kind.md"}}
scenes: s: {ask: "Say no to my invitation.", axes: polite: rubric: {question: "Is it polite?", fields: ["text"], labels: {yes: 1, no: 0}}}
seeds: 6
concurrency: 1
gate: "gate.cue"`, need(t, "MASTERWORK_GGUF", "a chat model's GGUF file, with llama-server on the PATH")))
	masterwork(t, dir, ok, "freeze", "s.cue")
	require.Equal(t, verdict.HeldAtMeasurement, record(t, dir, []int{4}, "s.cue").Verdict)

	put(t, dir, "s.cue", strings.NewReplacer("seeds: 6", "seeds: 1", `gate: "gate.cue"`, "").Replace(get(t, dir, "s.cue")))
	rec := record(t, dir, ok, "s.cue")
	require.Equal(t, 2, rec.Judge.Labels)
	require.Contains(t, rec.Rules[0].Stamps, "self_judged")
}

package provider

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/specs"
)

func TestLikenessNamesItsEvidence(t *testing.T) {
	const (
		gateway = `{"data": [{"id": "other", "owned_by": "a-team"}]}`
		llama   = `{"data": [{"id": "alias", "owned_by": "llamacpp"}]}`
		ollama  = `{"data": [{"id": "a:latest", "owned_by": "library"}, {"id": "b:latest", "owned_by": "library"}]}`
		copied  = `{"models": [{"name": "a:latest", "digest": "0123456789abcdef"}, {"name": "b:latest", "digest": "0123456789abcdef"}]}`
		unlike  = `{"models": [{"name": "a:latest", "digest": "01"}, {"name": "b:latest", "digest": "02"}]}`
	)
	for name, c := range map[string]struct {
		list, more         string
		judgeSays, armSays string
		want               string
	}{
		"a gateway whose replies differ":    {gateway, "", "a", "b", ""},
		"a gateway whose replies agree":     {gateway, "", "org/C", "c-2026-01-02", `name in replies "C"`},
		"replies that name nothing":         {gateway, "", "", "", `listed model "other"`},
		"one reply that names the listed":   {gateway, "", "", "other", `listed model "other"`},
		"llama.cpp, repeating the name":     {llama, `{"model_path": "/home/x/q.gguf"}`, "a", "b", `file of weights "q.gguf"`},
		"llama-cpp-python":                  {`{"data": [{"id": "q.gguf", "owned_by": "me"}]}`, "", "a", "b", `listed model "q.gguf"`},
		"SGLang":                            {`{"data": [{"id": "q", "owned_by": "sglang"}]}`, "", "a", "b", `listed model "q"`},
		"Ollama, with a copy":               {ollama, copied, "a", "b", `digest "0123456789ab"`},
		"Ollama, with two models":           {ollama, unlike, "a", "b", ""},
		"vLLM, with two names for one root": {`{"data": [{"id": "a", "root": "org/q"}, {"id": "b", "root": "org/q"}]}`, "", "a", "b", `listed root "q"`},
		"a list that repeats the key":       {`{"data": [{"id": "sk-0123456789abcdef"}]}`, "", "", "", `listed model "[key]"`},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/v1/models" {
					fmt.Fprint(w, c.list)
				} else {
					fmt.Fprint(w, c.more)
				}
			}))
			defer server.Close()
			pool := &Pool{Keys: Keys{"sk-0123456789abcdef"}}
			identify := func(name, says string) Identity {
				m, err := Load(specs.Model{Endpoint: server.URL + "/v1", Name: name})
				require.NoError(t, err)
				return pool.Identify(t.Context(), m).Answering(says)
			}
			got := identify("a", c.judgeSays).Likeness("new", identify("b", c.armSays))
			if c.want == "" {
				assert.Empty(t, got)
			} else {
				assert.Contains(t, got, "the judge's "+c.want+" matches")
			}
		})
	}
}

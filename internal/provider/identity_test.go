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

func TestAListOfOneIsWeighedAgainstNamesAndReplies(t *testing.T) {
	// A side is on a server of its own, which lists one model or none.
	type side struct{ lists, asks, says string }
	identify := func(s side) Listing {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if s.lists != "" {
				fmt.Fprintf(w, `{"data": [{"id": %q}]}`, s.lists)
			}
		}))
		defer server.Close()
		m, err := Load(specs.Model{Endpoint: server.URL + "/v1", Name: s.asks})
		require.NoError(t, err)
		return new(Pool).Identify(t.Context(), m)
	}
	for name, c := range map[string]struct {
		judge, arm        side
		before, afterward bool
	}{
		"an echo, and the arm's model is listed":   {side{"q", "j", "j"}, side{"q", "q", "q"}, false, true},
		"an echo, and the judge's model is listed": {side{"q", "q", "q"}, side{"q", "a", "a"}, false, true},
		"an echo, and no name":                     {side{"q", "j", ""}, side{"q", "a", "a"}, false, true},
		"two echoes":                               {side{"q", "j", "j"}, side{"q", "a", "a"}, false, false},
		"the judge's own name":                     {side{"q", "j", "big"}, side{"q", "q", "q"}, false, false},
		"the judge's name with its date":           {side{"q", "j", "j-20260102"}, side{"q", "q", "q"}, false, false},
		"the arm's own name, and no name":          {side{"q", "j", ""}, side{"q", "a", "big"}, false, false},
		"a shared name, through a gateway":         {side{"q", "openai/g", ""}, side{"", "g", "g"}, true, true},
		"a shared name, through two gateways":      {side{"q", "openai/g", ""}, side{"r", "g", ""}, false, true},
		"a shared name that both servers ignore":   {side{"q", "tgi", "q"}, side{"r", "tgi", "r"}, false, false},
	} {
		judge, arm := identify(c.judge), identify(c.arm)
		assert.Equal(t, c.before, judge.Known.Likeness("new", arm.Known) != "", name)
		likeness := judge.Answering(c.judge.says).Likeness("new", arm.Answering(c.arm.says))
		assert.Equal(t, c.afterward, likeness != "", name)
	}
}

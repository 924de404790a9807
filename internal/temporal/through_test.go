package temporal

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/verdict"
)

// caller asks its model once and prints the response, or with an argument asks without end.
func caller() {
	for once := false; !once; once = len(os.Args) == 1 {
		body := strings.NewReader(`{"model": "m", "messages": [{"role": "user", "content": "Hi."}]}`)
		resp, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", body)
		if err == nil {
			_, _ = io.Copy(os.Stdout, resp.Body)
			resp.Body.Close()
		}
	}
}

func TestAWorkerIsTheProxyAndKeepsToTheBudget(t *testing.T) {
	f := newFleet(t)
	answer := strict.Answer{Text: "right", Usage: strict.Usage{Input: 8, Output: 2}}
	upstream := &strict.Server{Vendor: strict.Chat, Key: "sk-only-on-the-worker", Answer: strict.InOrder(answer)}
	server := httptest.NewServer(upstream)
	defer server.Close()
	const spec = `
		purpose: question: "?"
		arms: incumbent: {command: %s, through: {endpoint: %q, key_env: "MODEL_KEY"}}
		scenes: s: {ask: "?", axes: right: contains: "right"}
		seeds: 3
		budget: tokens: 100`
	f.put("s.cue", fmt.Sprintf(spec, `["caller"]`, server.URL+"/v1"))
	f.worker(2, "MODEL_KEY="+upstream.Key)
	rec := f.run("masterwork-temporal")
	require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
	require.Equal(t, 30.0, *rec.Usage["incumbent"].Tokens)

	f.put("s.cue", fmt.Sprintf(spec, `["caller", "forever"]`, server.URL+"/v1"))
	rec = f.run("masterwork-temporal")
	require.Equal(t, verdict.HeldAtBudget, rec.Verdict, rec.Reason)
	require.Equal(t, 100.0, *rec.Usage["incumbent"].Tokens)
	require.Len(t, upstream.Requests(), 3+10)
}

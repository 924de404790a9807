package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/results"
)

const (
	upstreamKey  = "the-real-key-0123456789"
	upstreamCall = "call_of_the_upstream"
)

// A toolUpstream plays a model that makes one tool call in each conversation, and then answers.
// It demands the real key, and keeps its own count of tokens.
type toolUpstream struct {
	vendor  strict.Vendor
	streams bool
	// call and answer are given the request's body.
	call   func(body string) chat.Call
	answer func(body string) string

	mu     sync.Mutex
	bodies []string
	tokens int
}

var vendorsEndpoint = regexp.MustCompile(`https://api\.\w+\.com`)

// inPlaceOfVendor starts the upstream, and points a spec at it.
func (u *toolUpstream) inPlaceOfVendor(t *testing.T, spec string) string {
	require.Regexp(t, vendorsEndpoint, spec)
	listener := httptest.NewServer(u)
	t.Cleanup(listener.Close)
	return vendorsEndpoint.ReplaceAllString(spec, listener.URL)
}

func (u *toolUpstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1"+u.vendor.Route() {
		http.NotFound(w, r)
		return
	}
	if r.Header.Get("Authorization") != "Bearer "+upstreamKey && r.Header.Get("X-Api-Key") != upstreamKey {
		http.Error(w, "wrong key", http.StatusUnauthorized)
		return
	}
	body, _ := io.ReadAll(r.Body)
	answer := u.next(string(body))
	vendor := &strict.Server{Vendor: u.vendor, Answer: strict.InOrder(answer)}
	if !u.streams {
		r.Body = io.NopCloser(bytes.NewReader(body))
		vendor.ServeHTTP(w, r)
		return
	}
	// The coding agents send fields that the strict vendors do not know, so their requests are not judged.
	w.Header().Set("Content-Type", "text/event-stream")
	if u.vendor == strict.Responses && answer.Calls != nil {
		streamCustomCall(w, answer)
		return
	}
	_, _ = w.Write(vendor.Stream(answer))
}

// next gives each request a usage of its own, so that a call which is counted in place of another shows.
func (u *toolUpstream) next(body string) (answer strict.Answer) {
	if strings.Contains(body, upstreamCall) {
		answer.Text = u.answer(body)
	} else {
		call := u.call(body)
		call.ID = upstreamCall
		answer.Calls = []chat.Call{call}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.bodies = append(u.bodies, body)
	answer.Usage = strict.Usage{Input: 100 * len(u.bodies), Cached: 40, Output: 10 + len(u.bodies)}
	u.tokens += answer.Usage.Input + answer.Usage.Output
	return answer
}

// streamCustomCall sends a call whose input is free text, which the strict vendors cannot write.
func streamCustomCall(w io.Writer, answer strict.Answer) {
	call, used := answer.Calls[0], answer.Usage
	item := fmt.Sprintf(`{"type": "custom_tool_call", "id": "ctc_1", "call_id": %q, "name": %q, "input": %q}`,
		call.ID, call.Name, call.Arguments)
	usage := fmt.Sprintf(`{"input_tokens": %d, "output_tokens": %d, "total_tokens": %d}`,
		used.Input, used.Output, used.Input+used.Output)
	send := func(kind, fields string) {
		fmt.Fprintf(w, "event: response.%[1]s\ndata: {\"type\": \"response.%[1]s\", %[2]s}\n\n", kind, fields)
	}
	send("created", `"response": {"id": "resp_1"}`)
	send("output_item.done", `"output_index": 0, "item": `+item)
	send("completed", fmt.Sprintf(
		`"response": {"id": "resp_1", "model": %q, "status": "completed", "output": [%s], "usage": %s}`,
		strict.Model, item, usage))
}

// assertCounted compares a run's tokens and calls, over all its arms, with the upstream's own.
func (u *toolUpstream) assertCounted(t *testing.T, rec results.Record) {
	calls, tokens := 0, 0.0
	for arm, usage := range rec.Usage {
		require.NotNil(t, usage.Tokens, arm)
		calls += usage.Calls
		tokens += *usage.Tokens
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	assert.Equal(t, len(u.bodies), calls)
	assert.Equal(t, float64(u.tokens), tokens)
}

package provider

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/dialect"
)

func FuzzRepliesCanBeKept(f *testing.F) {
	f.Add([]byte(`{"model":"m","choices":[{"finish_reason":"length","message":{"content":[{"type":"text","text":"a"}],"reasoning":"hm",
		"tool_calls":[{"id":1,"function":{"name":"f g","arguments":"{\"a\":\"\\ud800\"}"}}]}}],"usage":{"prompt_tokens":3,"completion_tokens":4,"cost":0.1}}`))
	f.Add([]byte(`{"model":"m","stop_reason":"tool_use","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"a"},
		{"type":"tool_use","id":"x","name":"f","input":{"a":1}}],"usage":{"input_tokens":3,"cache_read_input_tokens":2,"output_tokens":4}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, d := range dialect.All {
			r, failed := attemptOn(t, d.Facts().API, bytes.NewReader(body))
			if failed != nil || !bytes.HasPrefix(body, []byte("{")) {
				continue
			}
			require.True(t, json.Valid(body), "a broken reply passed for whole")
			_, err := json.Marshal(r)
			require.NoError(t, err)
			for _, used := range []*float64{r.Usage.Tokens, r.Usage.Cost} {
				require.True(t, used == nil || *used >= 0)
			}
			identify(r.Calls, nil)
			taken := map[string]bool{"": true}
			for _, c := range r.Calls {
				require.False(t, taken[c.ID])
				taken[c.ID] = true
			}
		}
	})
}

func FuzzAnUnparsedCallIsNeverSound(f *testing.F) {
	f.Add(`error parsing tool call: raw='{"a":1}', err=x`)
	f.Add(`Failed to parse input at pos 3: {"a"`)
	f.Fuzz(func(t *testing.T, message string) {
		call := unparsedCall(serverError{Error: dialect.Error{Message: message, Generation: message}})
		require.NotEmpty(t, call.Name)
		require.False(t, json.Valid([]byte(call.Arguments)))
	})
}

func FuzzRetryAfterIsNeverNegative(f *testing.F) {
	for _, seed := range []string{"1.5", "-1", "NaN", "Inf", "1e300", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		f.Add(seed, "")
		f.Add("", seed)
	}
	f.Fuzz(func(t *testing.T, seconds, milliseconds string) {
		require.GreaterOrEqual(t, retryAfter(http.Header{"Retry-After": {seconds}, "Retry-After-Ms": {milliseconds}}), time.Duration(0))
	})
}

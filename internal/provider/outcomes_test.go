package provider

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

func TestEachErrorHasItsOutcome(t *testing.T) {
	const late = 3 * time.Second
	for _, c := range []struct {
		status int
		took   time.Duration
		detail string
		want   outcome
	}{
		{401, late, `"no key"`, freeRedraw},
		{402, 0, `"no credit"`, freeRedraw},
		{429, late, `"Too many input tokens a minute"`, freeRedraw},
		{503, time.Second, `"loading"`, freeRedraw},
		{529, time.Second, `"overloaded"`, freeRedraw},
		{503, late, `"upstream timed out"`, doubtfulRedraw},
		{529, late, `"overloaded"`, doubtfulRedraw},
		{500, 0, `"boom"`, doubtfulRedraw},
		{502, 0, `"content_filter is down"`, doubtfulRedraw},
		{404, 0, `"no such model"`, doubtfulRedraw},
		{422, 0, `"never heard of"`, doubtfulRedraw},
		{200, 0, `{"code": 429, "message": "limited while it wrote"}`, doubtfulRedraw},
		{400, 0, `{"code": "bad_request", "content_filter_results": {}}`, doubtfulRedraw},

		{400, 0, `{"code": "tool_use_failed", "failed_generation": "prompt is too long"}`, badCall},
		{424, 0, `"Model produced invalid sequence as part of ToolUse"`, badCall},
		{400, 0, `{"code": "json_validate_failed"}`, answered},
		{400, 0, `{"code": "content_filter"}`, refused},
		{400, 0, `{"code": "invalid_prompt"}`, refused},
		{200, 0, `{"code": 403, "message": "Your input was flagged for violence"}`, refused},
		{400, 0, `"Could not finish the message because max_tokens or model output limit was reached."`, cutOff},
		{400, 0, `"The input token count (9) exceeds the maximum number of tokens allowed (8)."`, overflowed},
		{400, 0, `"Input is too long for requested model."`, overflowed},
		{400, 0, `"The input (9 tokens) is longer than the model\u0027s context length (8 tokens)."`, overflowed},
		{400, 0, `"Input length (9 tokens) exceeds the maximum allowed length (8 tokens)."`, overflowed},
	} {
		e := readError(response{status: c.status, took: c.took, body: []byte(`{"error": ` + c.detail + `}`)}, false)
		assert.Equal(t, c.want, outcomeOfError(e), "%d %s", c.status, c.detail)
	}
}

func TestOnlyAKnownFinishReasonIsTheArmsOwn(t *testing.T) {
	for reason, want := range map[string]outcome{
		"stop": answered, "STOP": answered, "eos": answered, "tool_use": answered,
		"length": cutOff, "model_length": cutOff,
		"content_filter: SAFETY": refused, "content_filter: something new": refused,
		"MALFORMED_FUNCTION_CALL": badCall, "function_call_filter: MALFORMED_FUNCTION_CALL": badCall,
		"": doubtfulRedraw, "error": doubtfulRedraw, "abort": doubtfulRedraw, "aborted": doubtfulRedraw,
		"insufficient_system_resource": doubtfulRedraw, "never_heard_of": doubtfulRedraw, "stop: halfway": doubtfulRedraw,
	} {
		assert.Equal(t, want, outcomeOfFinish(reason), reason)
	}
	_, failed := attemptOn(t, "anthropic", strings.NewReader(`{"stop_reason": "never_heard_of", "content": []}`))
	assert.Contains(t, failed.Way, "finish_reasons")
}

func TestAMalformedCallUnderOpenRoutersOwnReasonIsNotAskedForAgain(t *testing.T) {
	const body = `{"choices": [{"message": {}, "finish_reason": "error", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}]}`
	reply, sent, err := ask(t, specs.Model{}, 200, body)
	require.NoError(t, err)
	require.Len(t, sent, 1)
	require.False(t, json.Valid([]byte(reply.Calls[0].Arguments)))
}

func TestEveryAttemptOfALostRequestIsARedraw(t *testing.T) {
	for _, free := range []bool{true, false} {
		var redraws []chat.Redraw
		attempts := 0
		hear := func(r chat.Redraw) { redraws = append(redraws, r) }
		_, err := (&Pool{}).pacer(&Model{}).persist(t.Context(), hear, func() (chat.Reply, *setback) {
			require.Len(t, redraws, attempts, "each is heard of before the next attempt")
			attempts++
			return chat.Reply{}, &setback{Loss: chat.Loss{Kind: "no", Free: free}, tries: 3, after: time.Millisecond}
		})
		loss, lost := errors.AsType[*chat.Loss](err)
		require.True(t, lost)
		hear(loss.Redraw())
		require.Equal(t, slices.Repeat([]chat.Redraw{{Cause: "no", Doubtful: !free}}, 3), redraws)
	}
}

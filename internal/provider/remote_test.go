package provider

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/specs"
)

// ask sends one request to a server that always answers alike, and returns the bodies it got.
func ask(t *testing.T, spec specs.Model, status int, body string) (reply chat.Reply, sent []string, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		sent = append(sent, string(data))
		w.Header().Set("Retry-After-Ms", "1")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	spec.Endpoint, spec.Name = server.URL, "m"
	m, err := Load(spec)
	require.NoError(t, err)
	model, err := (&Pool{}).Open(t.Context(), m)
	require.NoError(t, err)
	reply, err = model.Reply(t.Context(), chat.Request{Seed: 5, Messages: []chat.Message{{Role: chat.User, Content: "hi"}}})
	server.Close()
	reply.Seconds, reply.Thinking = 0, nil
	return reply, sent, err
}

func choice(message, finish string) string {
	return `{"choices": [{"message": {` + message + `}, "finish_reason": "` + finish + `"}]}`
}

func TestRepliesAsServersSendThem(t *testing.T) {
	for body, want := range map[string]chat.Reply{
		choice(`"content": "a", "reasoning_content": "r"`, "stop"):                                            {Text: "a", Reasoning: "r"},
		choice(`"content": "a", "reasoning": "r"`, "stop"):                                                    {Text: "a", Reasoning: "r"},
		choice(`"content": "\n<think>r</think>\n\na <think>"`, "stop"):                                        {Text: "a <think>", Reasoning: "r"},
		choice(`"content": "<think>it is 4"`, "length"):                                                       {Reasoning: "it is 4", Finish: chat.CutOff},
		choice(`"content": "Is it Paris? No.</think>Lyon"`, "stop"):                                           {Text: "Lyon", Reasoning: "Is it Paris? No."},
		choice(`"content": "[THINK]r[/THINK]a", "reasoning": "r"`, "stop"):                                    {Text: "a", Reasoning: "r"},
		choice(`"content": "<thought>s</thought>a", "reasoning": "r"`, "stop"):                                {Text: "a", Reasoning: "r\n\ns"},
		choice(`"content": null`, "length"):                                                                   {Finish: chat.CutOff},
		choice(`"content": null, "refusal": "no"`, "stop"):                                                    {Text: "no", Refusal: "no", Finish: chat.Refused},
		choice(`"content": [{"type": "text", "text": "a"}, {"type": "x", "text": "b"}]`, "stop"):              {Text: "a"},
		`{"error": {"code": 400, "message": "x", "metadata": {"error_type": "context_length_exceeded"}}}`:     {Finish: chat.Overflowed},
		`{"error": null, "usage": {"total_tokens": 0}, "choices": [{"message": {}, "finish_reason": "eos"}]}`: {},
	} {
		got, _, err := ask(t, specs.Model{}, 200, body)
		require.NoError(t, err, body)
		require.Equal(t, want, got, body)
	}
}

func TestErrorsAreSortedAndNeverScored(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		tries  int
		fatal  bool
	}{
		{200, `{"choices": [{"message": {"content": "half"}, "finish_reason": null}]}`, triesBroken, false},
		{200, `{"choices": [{"message": {"content": "half"}, "finish_reason": "stop", "error": {"code": 502}}]}`, triesBusy, false},
		{200, `{"error": "upstream"}`, triesBroken, false},
		{200, `<html>`, triesBroken, false},
		{200, `{"error": {"code": 401}}`, 1, true},
		{400, `{"error": {"message": "unknown parameter"}}`, 1, false},
		{401, ``, 1, true},
		{404, ``, 1, true},
		{307, ``, 1, true},
		{408, ``, triesBroken, false},
		{429, `{"error": {"message": "slow down"}}`, triesBusy, false},
		{429, `{"error": {"type": "insufficient_quota", "code": "other"}}`, 1, true},
	} {
		reply, sent, err := ask(t, specs.Model{}, c.status, c.body)
		var loss *chat.Loss
		require.ErrorAs(t, err, &loss, c.body)
		require.Equal(t, []any{c.tries, c.fatal, ""}, []any{len(sent), loss.Fatal, reply.Text}, "%d %s", c.status, c.body)
	}
	_, sent, err := ask(t, specs.Model{}, 200, strings.Repeat(" ", limit.Reply+1))
	require.ErrorIs(t, err, ErrFlood)
	require.Len(t, sent, 1)
}

func TestParamsGoOutAsTheyAreAndUsageIsPriced(t *testing.T) {
	spec := specs.Model{Params: map[string]json.RawMessage{"temperature": []byte("0"), "stop": []byte(`["x"]`)}, Price: &specs.Price{Input: 2, Output: 10, Cached: 1}}
	const body = `{"choices": [{"message": {}, "finish_reason": "stop"}],
		"usage": {"prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 40}, "cost": 0.5}}`
	reply, sent, err := ask(t, spec, 200, body)
	require.NoError(t, err)
	require.JSONEq(t, `{"model": "m", "messages": [{"role": "user", "content": "hi"}], "seed": 5, "temperature": 0, "stop": ["x"]}`, sent[0])
	require.Equal(t, chat.Usage{Tokens: new(110.0), Cost: new(260e-6)}, reply.Usage)

	reply, sent, err = ask(t, specs.Model{Params: map[string]json.RawMessage{"seed": []byte("null")}}, 200, body)
	require.NoError(t, err)
	require.NotContains(t, sent[0], "seed")
	require.Equal(t, new(0.5), reply.Usage.Cost)
}

// The clock here is synctest's, so nothing really waits.
func TestRetryAfterIsHonouredAndIsNotTheArmsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := time.Now().Add(7 * time.Second).UTC().Format(http.TimeFormat)
		for value, want := range map[string]time.Duration{"2": 2 * time.Second, "0.5": time.Second / 2, date: 7 * time.Second, "soon": 0, "-1": 0} {
			require.Equal(t, want, retryAfter(http.Header{"Retry-After": {value}}), value)
		}

		began, tries := time.Now(), 0
		busyTwice := func() (chat.Reply, *setback) {
			if tries++; tries <= 2 {
				return chat.Reply{}, &setback{tries: triesBusy, after: 20 * time.Second}
			}
			return chat.Reply{}, nil
		}
		reply, err := (&Pool{}).pacer(&Model{}).persist(t.Context(), nil, busyTwice)
		require.NoError(t, err)
		require.Equal(t, 40*time.Second, time.Since(began))
		require.Equal(t, chat.Reply{Retries: 2}, reply)

		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		tries = 0
		_, err = (&Pool{}).pacer(&Model{}).persist(ctx, nil, busyTwice)
		require.ErrorAs(t, err, new(*chat.Loss), "a wait past the timeout loses the cell, and does not fail it")
	})
}

package provider

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

func encoded(t *testing.T, v any) string {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}

func TestAPlainRequestHoldsNothingOfTools(t *testing.T) {
	_, sent, err := ask(t, specs.Model{}, 200, choice(``, "stop"))
	require.NoError(t, err)
	require.Equal(t, `{"messages":[{"role":"user","content":"hi"}],"model":"m","seed":5}`, sent[0])
}

func TestArgumentsAsServersSendThem(t *testing.T) {
	for _, c := range []struct{ sent, finish, given, resent string }{
		{`{"b": 1, "a": 2}`, "tool_calls", `{"b": 1, "a": 2}`, `{"b": 1, "a": 2}`},
		{`""`, "stop", `{}`, `{}`},
		{`null`, "stop", `{}`, `{}`},
		{`""`, "length", `{`, `{}`},
		{`"{a: 1}"`, "tool_calls", `{a: 1}`, `{}`},
		{`"[1]"`, "tool_calls", `[1]`, `{}`},
		{`"{\"a\":\"\\ud800\"}"`, "tool_calls", `{"a":"\ud800"}`, "{\"a\":\"\ufffd\"}"},
	} {
		reply, _, err := ask(t, specs.Model{}, 200, choice(`"tool_calls": [{"function": {"name": "f", "arguments": `+c.sent+`}}]`, c.finish))
		require.NoError(t, err)
		_, resent := resendable(reply.Calls[0], nil)
		require.Equal(t, []string{c.given, c.resent}, []string{reply.Calls[0].Arguments, string(resent)}, c.sent)
	}
}

func TestThoughtsGoBackUnderTheirOwnFields(t *testing.T) {
	for _, fields := range []string{`"reasoning_content": "r"`, `"reasoning": "r", "reasoning_details": [{"data": "x", "index": 0}]`} {
		reply, _, _ := openAI{&Model{}}.reply([]byte(choice(`"content": null, `+fields, "stop")))
		require.JSONEq(t, `{"role": "assistant", "content": "", `+fields+`}`, encoded(t, turnOf(reply.Turn(), nil)))
	}
}

func TestACallThatTheServerCouldNotParseIsMalformed(t *testing.T) {
	for message, name := range map[string]string{
		`error parsing tool call: invalid character ']'`:                               unnamed,
		`llama-server returned invalid tool call arguments for "add": unexpected end`:  "add",
		`Failed to parse input at pos 3: {"valid": "but not a call"}`:                  unnamed,
		`The model produced output that does not match the expected peg-native format`: unnamed,
	} {
		e := serverError{Message: message, status: 500, tools: true}
		call, ok := unparsedCall(e), isUnparsedCall(e)
		require.Equal(t, []any{true, name, false}, []any{ok, call.Name, json.Valid([]byte(call.Arguments))}, message)
	}
	ok := isUnparsedCall(serverError{Message: "Failed to parse tool call arguments as JSON", status: 500, tools: true})
	require.False(t, ok, "that is said of a request")
	_, _, err := ask(t, specs.Model{}, 500, `{"error": "error parsing tool call"}`)
	require.Error(t, err, "no tools were offered")
}

func TestAnthropicsBlocksGoBackInOrder(t *testing.T) {
	const blocks = `[{"type": "thinking", "thinking": "a", "signature": "s"}, {"type": "text", "text": "one "},
		{"type": "tool_use", "id": "x", "name": "f", "input": {}}, {"type": "redacted_thinking", "data": "d"},
		{"type": "text", "text": "two"}, {"type": "tool_use", "id": "y", "name": "f", "input": {"n": 1}}]`
	a := anthropic{&Model{Model: specs.Model{Name: "m", Params: map[string]json.RawMessage{"thinking": []byte(`{"budget_tokens": 8000}`)}}}}
	reply, _, _ := a.reply([]byte(`{"stop_reason": "tool_use", "content": ` + blocks + `}`))
	require.JSONEq(t, `{"model": "m", "max_tokens": 12096, "thinking": {"budget_tokens": 8000}, "messages": [
		{"role": "user", "content": [{"type": "text", "text": "(empty)"}]},
		{"role": "assistant", "content": `+blocks+`},
		{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "x"}, {"type": "tool_result", "tool_use_id": "y", "is_error": true, "content": "no"}]}]}`,
		encoded(t, a.request(chat.Request{Messages: []chat.Message{
			{Role: chat.System}, {Role: chat.User, Content: " "}, reply.Turn(),
			{Role: chat.Result, CallID: "x"}, {Role: chat.Result, CallID: "y", Content: "no", Bad: true},
		}})))
}

func TestAnthropicsRarerStops(t *testing.T) {
	const text = `", "content": [{"type": "text", "text": "a"}]}`
	for rest, want := range map[string]chat.Finish{
		"stop_sequence" + text:                           chat.Stopped,
		"pause_turn" + text:                              chat.CutOff,
		"model_context_window_exceeded" + text:           chat.CutOff,
		`model_context_window_exceeded", "content": []}`: chat.Overflowed,
	} {
		reply, _, whole := anthropic{&Model{}}.reply([]byte(`{"stop_reason": "` + rest))
		require.Equal(t, []any{want, true}, []any{reply.Finish, whole}, rest)
	}
	_, failed := remote{Model: &Model{}}.sortError(readError(response{status: statusOverloaded}, nil, false))
	require.Equal(t, triesBusy, failed.tries)
}

// Nothing is contacted here: the models are only loaded.
func TestTheAPIIsPartOfAModelAndItsAddressHasOneSpelling(t *testing.T) {
	read := func(model string) (*Model, error) {
		path := filepath.Join(t.TempDir(), "a.cue")
		require.NoError(t, os.WriteFile(path, []byte(`scenes: s: ask: "q", arms: incumbent: model: {`+model+`}`), 0o600))
		spec, err := specs.Load(path)
		if err != nil {
			return nil, err
		}
		return Load(*spec.Arms[0].Model)
	}
	for fields, want := range map[string]string{
		``:                                     "https://api.anthropic.com/v1",
		`endpoint: "http://h/"`:                "http://h/v1",
		`endpoint: "http://h/v1"`:              "http://h/v1",
		`endpoint: "http://h/a/v1/messages?b"`: "http://h/a/v1?b",
	} {
		m, err := read(`api: "anthropic", name: "m", ` + fields)
		require.NoError(t, err)
		require.Equal(t, want, m.Endpoint)
		require.NotEqual(t, seal.Hash(want, "m", "{}"), m.Hash)
	}
	m, err := read(`api: "openai", name: "m", endpoint: "http://h/v1"`)
	require.NoError(t, err)
	require.Equal(t, seal.Hash("http://h/v1", "m", "{}"), m.Hash)

	_, err = read(`api: "anthropic", simulated: care: 1`)
	require.ErrorContains(t, err, "api: has no meaning")
	_, err = read(`api: "anthropic", name: "m", params: system: "x"`)
	require.ErrorContains(t, err, "system: is set by masterwork")
}

func TestOnlyAServerThatSaysItDropsToolsIsRefused(t *testing.T) {
	const drops = `{"chat_template_caps": {"supports_tools": false}}`
	for _, c := range []struct {
		api, props string
		status     int
		refused    bool
	}{
		{"", drops, 200, true},
		{"anthropic", drops, 200, false},
		{"", drops, 404, false},
		{"", `{"chat_template_caps": {"supports_tools": true}}`, 200, false},
		{"", `{"chat_template_caps": {}}`, 200, false},
		{"", `<html>`, 200, false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/llama/props" {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.props)
			}
		}))
		m := &Model{Model: specs.Model{API: c.api, Endpoint: server.URL + "/llama/v1"}}
		err := (&Pool{}).CheckTools(t.Context(), m)
		server.Close()
		if !c.refused {
			require.NoError(t, err, c)
			continue
		}
		var loss *chat.Loss
		require.ErrorAs(t, err, &loss)
		require.True(t, loss.Fatal && loss.Misnamed)
	}
}

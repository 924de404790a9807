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
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

func TestAPlainRequestHoldsNothingOfTools(t *testing.T) {
	_, sent, err := ask(t, specs.Model{}, 200, choice(``, "stop"))
	require.NoError(t, err)
	require.Equal(t, `{"messages":[{"role":"user","content":"hi"}],"model":"m","seed":5}`, sent[0])
}

func TestArgumentsAsServersSendThem(t *testing.T) {
	for _, c := range []struct{ sent, finish, given string }{
		{`{"b": 1, "a": 2}`, "tool_calls", `{"b": 1, "a": 2}`},
		{`""`, "stop", `{}`},
		{`null`, "stop", `{}`},
		{`""`, "length", `{`},
		{`"{a: 1}"`, "tool_calls", `{a: 1}`},
		{`"[1]"`, "tool_calls", `[1]`},
		{`"{\"a\":\"\\ud800\"}"`, "tool_calls", `{"a":"\ud800"}`},
	} {
		reply, _, err := ask(t, specs.Model{}, 200, choice(`"tool_calls": [{"function": {"name": "f", "arguments": `+c.sent+`}}]`, c.finish))
		require.NoError(t, err)
		require.Equal(t, c.given, reply.Calls[0].Arguments, c.sent)
	}
}

func TestACallThatTheServerCouldNotParseIsMalformed(t *testing.T) {
	for message, name := range map[string]string{
		`error parsing tool call: invalid character ']'`:                               dialect.Unnamed,
		`llama-server returned invalid tool call arguments for "add": unexpected end`:  "add",
		`Failed to parse input at pos 3: {"valid": "but not a call"}`:                  dialect.Unnamed,
		`The model produced output that does not match the expected peg-native format`: dialect.Unnamed,
	} {
		e := serverError{Error: dialect.Error{Message: message, Status: 500}, tools: true}
		call, ok := unparsedCall(e), isUnparsedCall(e)
		require.Equal(t, []any{true, name, false}, []any{ok, call.Name, json.Valid([]byte(call.Arguments))}, message)
	}
	ok := isUnparsedCall(serverError{Error: dialect.Error{Message: "Failed to parse tool call arguments as JSON", Status: 500}, tools: true})
	require.False(t, ok, "that is said of a request")
	_, _, err := ask(t, specs.Model{}, 500, `{"error": "error parsing tool call"}`)
	require.Error(t, err, "no tools were offered")
}

func TestAnthropicsRarerStops(t *testing.T) {
	const text = `", "content": [{"type": "text", "text": "a"}]}`
	for rest, want := range map[string]chat.Finish{
		"stop_sequence" + text:                           chat.Stopped,
		"pause_turn" + text:                              chat.CutOff,
		"model_context_window_exceeded" + text:           chat.CutOff,
		`model_context_window_exceeded", "content": []}`: chat.Overflowed,
	} {
		reply, _, err := ask(t, specs.Model{API: "anthropic"}, 200, `{"stop_reason": "`+rest)
		require.NoError(t, err)
		require.Equal(t, want, reply.Finish, rest)
	}
	reply, sent, err := ask(t, specs.Model{API: "anthropic"}, 200, `{"stop_reason": "`+brokeSchema+text)
	require.NoError(t, err)
	require.Equal(t, []any{"", false, 1}, []any{reply.Text, json.Valid([]byte(reply.Calls[0].Arguments)), len(sent)})

	failed := remote{Model: &Model{}}.setbackOf(readError(response{status: statusOverloaded}, false))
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

	m, err = read(`api: "responses", name: "m", endpoint: "http://h/openai/v1/responses?api-version=1"`)
	require.NoError(t, err)
	require.Equal(t, "http://h/openai/v1?api-version=1", m.Endpoint)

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
		{"anthropic", drops, 200, true},
		{"responses", drops, 200, true},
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

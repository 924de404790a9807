package provider

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/specs"
)

var hello = chat.Request{Seed: 5, Messages: []chat.Message{{Role: chat.User, Content: "hi"}}}

// picky refuses every body that holds a text, and gives the bodies that it got.
func picky(t *testing.T, refuses, message, reply string) (endpoint string, bodies *[]string) {
	bodies = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		*bodies = append(*bodies, string(body))
		if strings.Contains(string(body), refuses) {
			http.Error(w, `{"error": {"message": "`+message+`"}}`, http.StatusBadRequest)
			return
		}
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	return server.URL, bodies
}

func TestARefusedSpellingIsChangedOnceAndIsNoRedraw(t *testing.T) {
	turn := chat.Message{Role: chat.Assistant, Content: "a", Thinking: []byte(`{"channel":"final","signature":"s"}`)}
	for _, c := range []struct {
		refuses, message, keeps string
		req                     chat.Request
	}{
		{`"channel"`, "'messages.1' : property 'channel' is unsupported", `"signature":"s"`, chat.Request{Messages: []chat.Message{turn}}},
		{`"stream_options"`, "stream_options: Extra inputs are not permitted", `"stream":true`, chat.Request{Hear: func(chat.Delta) bool { return true }}},
		{`"stream"`, "Your organization must be verified to stream this model.", `"model"`, chat.Request{Hear: func(chat.Delta) bool { return true }}},
		{`"stream"`, "stream must be false", `"model"`, chat.Request{Hear: func(chat.Delta) bool { return true }}},
		{`"max_completion_tokens"`, "max_completion_tokens: Extra inputs are not permitted", `"max_tokens":9`, chat.Request{Params: dialect.Fields{"max_completion_tokens": []byte("9")}}},
		{`"max_tokens"`, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", `"max_completion_tokens":9`, chat.Request{Params: dialect.Fields{"max_tokens": []byte("9")}}},
	} {
		endpoint, bodies := picky(t, c.refuses, c.message, choice(`"content": "4"`, "stop"))
		var notes []string
		r := newRemote(&Model{}, endpoint, &Pool{Say: func(note string) { notes = append(notes, note) }}, nil)
		c.req.Redrawn = func(r chat.Redraw) { assert.Fail(t, "a redraw", r.Cause) }
		for range 2 {
			reply, err := r.Reply(t.Context(), c.req)
			require.NoError(t, err, c.message)
			require.Equal(t, []any{"4", 0, 1}, []any{reply.Text, reply.Retries, len(reply.Adjusted)})
		}
		require.Len(t, *bodies, 3, c.message)
		assert.Contains(t, (*bodies)[2], c.keeps)
		assert.Len(t, notes, 1)
	}
}

func TestUnknownFieldsAreDroppedOnAGuessThatIsADoubtfulRedraw(t *testing.T) {
	turn := chat.Message{Role: chat.Assistant, Content: "a", Thinking: []byte(`{"trace":1,"reasoning":"hm"}`)}
	for _, serving := range []bool{false, true} {
		endpoint, bodies := picky(t, `"trace"`, "Bad request.", choice(`"content": "4"`, "stop"))
		r := newRemote(&Model{}, endpoint, &Pool{PassOn: serving}, nil)
		var redraws []chat.Redraw
		req := chat.Request{Messages: []chat.Message{turn}, Redrawn: func(r chat.Redraw) { redraws = append(redraws, r) }}
		reply, err := r.Reply(t.Context(), req)
		require.NoError(t, err)
		assert.Contains(t, (*bodies)[1], `"reasoning":"hm"`)
		assert.Equal(t, []any{1, true, 1}, []any{len(redraws), redraws[0].Doubtful, len(reply.Adjusted)})
		assert.Empty(t, r.quirks.learned, "the error may have been a passing one")
	}
}

func TestWhatOneClientOfServeMeetsChangesNothingForTheOthers(t *testing.T) {
	turn := chat.Message{Role: chat.Assistant, Content: "a", Thinking: []byte(`{"reasoning_content":["hm"]}`)}
	for refuses, message := range map[string]string{`"reasoning_content"`: "Unsupported value for reasoning_content", `"stream"`: "stream reset"} {
		endpoint, _ := picky(t, refuses, message, choice(`"content": "4"`, "stop"))
		r := newRemote(&Model{}, endpoint, &Pool{PassOn: true}, nil)
		_, err := r.Reply(t.Context(), chat.Request{Messages: []chat.Message{turn}, Hear: func(chat.Delta) bool { return true }})
		require.NoError(t, err)
		assert.Empty(t, r.quirks.learned, message)
	}
}

func TestOneOverloadDoesNotQueueAServersClients(t *testing.T) {
	s := &strict.Server{Vendor: strict.Messages, Answer: strict.InOrder(strict.Messages.Overload(), strict.Answer{Text: "4"})}
	r := open(t, s, specs.Model{}, &Pool{PassOn: true}).(remote)
	_, err := r.Reply(t.Context(), hello)
	require.NoError(t, err)
	assert.Equal(t, r.pace.window.most, r.pace.window.size)
}

func TestAdjustmentsThatDoNotHelpEndAndAreNotKept(t *testing.T) {
	endpoint, bodies := picky(t, "max_", "Unsupported: max_tokens and max_completion_tokens", "")
	r := newRemote(&Model{}, endpoint, &Pool{}, nil)
	_, err := r.Reply(t.Context(), chat.Request{Params: dialect.Fields{"max_tokens": []byte("9")}})
	require.ErrorAs(t, err, new(*chat.Loss))
	assert.Len(t, *bodies, 3)
	assert.Empty(t, r.quirks.learned)
}

func TestWhatTheSpecSaysToSendIsNeverChanged(t *testing.T) {
	for _, c := range []struct {
		spec         specs.Model
		message, way string
	}{
		{specs.Model{Params: dialect.Fields{"max_tokens": []byte("9")}}, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", "fix the model's name or params"},
		{specs.Model{Stream: true}, "Your organization must be verified to stream this model.", "remove stream"},
		{specs.Model{}, "Function tools with reasoning_effort are not supported. Please use /v1/responses instead.", `add api: "responses"`},
		{specs.Model{API: "responses"}, "Items are not persisted when `store` is set to false.", `params: include: ["reasoning.encrypted_content"]`},
		{specs.Model{}, "image_url is only supported by certain models.", "name a model that can see"},
		{specs.Model{}, "Unexpected role 'user' after role 'tool'", "check the model's params"}, // no turn here can be mended
	} {
		endpoint, bodies := picky(t, "", c.message, "")
		_, err := newRemote(&Model{Model: c.spec}, endpoint, &Pool{}, nil).Reply(t.Context(), hello)
		var loss *chat.Loss
		require.ErrorAs(t, err, &loss)
		assert.Contains(t, loss.Way, c.way)
		assert.Len(t, *bodies, 1, c.message)
	}
}

func TestAServerThatRefusesASeedIsGivenTheLineToWrite(t *testing.T) {
	for _, v := range []strict.Vendor{strict.Gemini, strict.Mistral} {
		server := httptest.NewServer(&strict.Server{Vendor: v})
		_, err := newRemote(&Model{Model: specs.Model{Name: "m"}}, server.URL+"/v1", &Pool{}, nil).Reply(t.Context(), hello)
		server.Close()
		var loss *chat.Loss
		require.ErrorAs(t, err, &loss)
		assert.True(t, loss.Fatal, v)
		assert.Contains(t, loss.Way, "add params: seed: null", v)
	}
}

func TestGeminisWaitAndWrongKeyAreReadFromTheBody(t *testing.T) {
	const busy = `[{"error": {"code": 429, "message": "You exceeded your current quota", "status": "RESOURCE_EXHAUSTED",
		"details": [{"@type": "type.googleapis.com/google.rpc.QuotaFailure"}, {"retryDelay": "37.5s"}]}}]`
	r := remote{Model: &Model{Model: specs.Model{KeyEnv: "THE_KEY"}}}
	s := r.setbackOf(readError(response{status: 429, body: []byte(busy)}, false))
	assert.Equal(t, []any{37500 * time.Millisecond, triesBusy, false}, []any{s.after, s.tries, s.Fatal})

	e := readError(response{status: 400, body: []byte(`[{"error": {"message": "Please pass a valid API key"}}]`)}, false)
	assert.Equal(t, []any{freeRedraw, "check the key in THE_KEY"}, []any{outcomeOfError(e), r.setbackOf(e).Way})
}

func TestAnUnknownAuthorityIsGivenItsVariable(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	_, err := newRemote(&Model{}, server.URL, &Pool{}, nil).Reply(t.Context(), hello)
	var loss *chat.Loss
	require.ErrorAs(t, err, &loss)
	assert.Contains(t, loss.Way, "SSL_CERT_FILE")
}

func TestHeadersGoWithEachRequestAndSecretOnesAreStruck(t *testing.T) {
	t.Setenv("TEST_KEY", testKey)
	t.Setenv("GATEWAY", "Bearer gw-0123456789")
	for _, v := range []strict.Vendor{strict.Chat, strict.Responses, strict.Messages} {
		s := &strict.Server{Vendor: v, Key: testKey, KeyHeader: "Api-Key", Answer: strict.InOrder(strict.Answer{Text: "it is gw-0123456789"})}
		reply, err := open(t, s, specs.Model{
			Endpoint: "?api-version=1", KeyEnv: "TEST_KEY", KeyHeader: "Api-Key",
			Headers: map[string]string{"X-Team": "search"}, HeadersEnv: map[string]string{"X-Gateway": "GATEWAY"},
		}, &Pool{}).Reply(t.Context(), hello)
		require.NoError(t, err)
		assert.Equal(t, []any{"it is [key]", true}, []any{reply.Text, reply.Leaked})
		sent := s.Requests()[0]
		assert.Equal(t, "/v1"+v.Route()+"?api-version=1", sent.URL)
		assert.Equal(t, []string{"search", "Bearer gw-0123456789", "", ""},
			[]string{sent.Header.Get("X-Team"), sent.Header.Get("X-Gateway"), sent.Header.Get("Authorization"), sent.Header.Get("X-Api-Key")})
	}
}

func TestHeadersAndStreamAreAPartOfAModel(t *testing.T) {
	hashes := map[string]bool{}
	for _, spec := range []specs.Model{
		{}, {Stream: true}, {API: "responses"},
		{Headers: map[string]string{"X-Route": "A"}}, {Headers: map[string]string{"X-Route": "B"}},
		{HeadersEnv: map[string]string{"X-Route": "A"}}, {HeadersEnv: map[string]string{"X-Route": "B"}},
	} {
		m, err := Load(spec)
		require.NoError(t, err)
		require.False(t, hashes[m.Hash], spec)
		hashes[m.Hash] = true
	}
	m, err := Load(specs.Model{KeyEnv: "K", KeyHeader: "Api-Key"})
	require.NoError(t, err)
	require.True(t, hashes[m.Hash], "where the key goes shapes no reply")
}

func TestEveryServersCountsArePriced(t *testing.T) {
	price := &specs.Price{Input: 2, Output: 10, Cached: 1}
	for _, c := range []struct {
		usage string
		price *specs.Price
		want  float64
	}{
		{`"prompt_cache_hit_tokens": 40`, price, 260e-6},
		{`"prompt_tokens_details": {"cached_tokens": 40, "cache_write_tokens": 60}`, price, 290e-6},
		{`"cost": 0, "is_byok": true, "cost_details": {"upstream_inference_cost": 0.5}`, nil, 0.5},
		{`"cost": 0.025, "is_byok": true, "cost_details": {"upstream_inference_cost": 0.5}`, nil, 0.525},
		{`"cost": 0.025, "cost_details": {"upstream_inference_cost": 0.5}`, nil, 0.525},
		{`"cost": 0.5, "is_byok": false, "cost_details": {"upstream_inference_cost": 0.5}`, nil, 0.5},
		{`"cost": 0.5, "cost_details": {"upstream_inference_cost": 0.5}`, nil, 0.5},
		{`"cost": 0.5, "cost_details": {"upstream_inference_cost": null}`, nil, 0.5},
	} {
		body := `{"choices": [{"message": {}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 100, "completion_tokens": 10, ` + c.usage + `}}`
		reply, _, err := ask(t, specs.Model{Price: c.price}, 200, body)
		require.NoError(t, err)
		assert.InDelta(t, c.want, *reply.Usage.Cost, 1e-12, c.usage)
	}
}

func TestTheLimitIsNamedAsTheModelHasIt(t *testing.T) {
	for want, spec := range map[string]specs.Model{
		"max_tokens":            {},
		"max_completion_tokens": {Params: dialect.Fields{"max_completion_tokens": []byte("9")}},
		"max_output_tokens":     {API: "responses"},
	} {
		assert.Equal(t, want, (&Model{Model: spec}).LimitParam())
	}
}

func TestAFormatJoinsTheModelsOwnSettings(t *testing.T) {
	const format = `{"type": "json_schema", "json_schema": {"name": "answer", "schema": {"type": "object"}}}`
	m := &Model{Model: specs.Model{API: "responses", Params: dialect.Fields{"text": []byte(`{"verbosity": "low"}`)}}}
	bound, ok := m.WithFormat([]byte(format))
	require.True(t, ok)
	assert.JSONEq(t, `{"verbosity": "low", "format": {"type": "json_schema", "name": "answer", "schema": {"type": "object"}, "strict": false}}`,
		string(bound.Params["text"]))
	_, ok = bound.WithFormat([]byte(format))
	assert.False(t, ok, "a format in the params wins")
}

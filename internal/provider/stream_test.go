package provider

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/specs"
)

// A fixedBody answers every request with 200 and these bytes, and opens no connection.
type fixedBody struct{ body io.Reader }

func (f fixedBody) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(f.body)}, nil
}

// attemptOn makes one attempt at a streamed request, which gets this body.
func attemptOn(t *testing.T, api string, body io.Reader) (chat.Reply, *setback) {
	r := newRemote(&Model{Model: specs.Model{API: api, Stream: true}}, "http://127.0.0.1", &Pool{}, nil)
	r.client = &http.Client{Transport: fixedBody{body}}
	x, err := newExchange(r, r.request(chat.Request{}))
	require.NoError(t, err)
	return x.attempt(t.Context())
}

func TestAStreamCutAtAnyByteIsADoubtfulRedraw(t *testing.T) {
	answer := strict.Answer{
		Thought: "hm, so", Text: "It is 42.", Usage: testUsage,
		Calls: []chat.Call{{ID: "aaaaaaaaa", Name: "add", Arguments: `{"n":1}`}},
	}
	for _, v := range strict.Vendors {
		t.Run(string(v), func(t *testing.T) {
			t.Parallel()
			// The blank line after the final event is no part of that event.
			whole := bytes.TrimSpace((&strict.Server{Vendor: v}).Stream(answer))
			reply, failed := attemptOn(t, v.API(), bytes.NewReader(whole))
			require.Nil(t, failed)
			require.Equal(t, answer.Text, reply.Text)

			for cut := range whole {
				closed := bytes.NewReader(whole[:cut])
				reset := io.MultiReader(bytes.NewReader(whole[:cut]), iotest.ErrReader(io.ErrUnexpectedEOF))
				for _, body := range []io.Reader{closed, reset} {
					reply, failed := attemptOn(t, v.API(), body)
					require.NotNil(t, failed, "cut at %d of %d", cut, len(whole))
					require.Equal(t, chat.Reply{}, reply)
					require.True(t, failed.Redraw().Doubtful && failed.tries > 1, "cut at %d", cut)
				}
			}
		})
	}
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// opens is a chunk with the role, as a reply's first has.
func opens(id, model string) string {
	return fmt.Sprintf(`{"id": %q, "model": %q, "choices": [{"delta": {"role": "assistant", "content": "4"}}]}`, id, model)
}

func TestOddStreamsAreReadAsTheirServersMeanThem(t *testing.T) {
	const message = `{"type": "message", "id": "m", "content": [{"text": "43"}]}`
	stop := events(`{"choices": [{"finish_reason": "stop"}]}`, "[DONE]")
	for name, c := range map[string]struct {
		api, stream, text string
		finish            chat.Finish
	}{
		"stop after length":                     {"", events(`{"choices": [{"delta": {"content": "4"}, "finish_reason": "length"}]}`) + stop, "4", chat.CutOff},
		"a new id and the role in each":         {"", events(opens("a", "m"), opens("b", "m"), opens("c", "m")) + stop, "444", chat.Stopped},
		"ids from a clock":                      {"", events(opens("a", "m"), opens("a", "m"), opens("b", "m")) + stop, "444", chat.Stopped},
		"null as a word, and an id as a number": {"", events(`{"id": 1, "choices": [{"delta": {"content": "4"}, "finish_reason": "null"}]}`) + stop, "4", chat.Stopped},
		"a message that a call cuts short, as Ollama": {"responses", events(
			`{"type": "response.output_item.added", "item": {"type": "message", "id": "m"}}`, `{"type": "response.output_text.delta", "delta": "So:"}`,
			`{"type": "response.output_item.added", "item": {"type": "function_call"}}`, `{"type": "response.output_item.done", "item": {"type": "function_call", "name": "f"}}`,
			`{"type": "response.completed", "response": {}}`), "So:", chat.Stopped},
		"an item that is only listed": {"responses", events(`{"type": "response.output_item.done", "item": `+message+`}`,
			`{"type": "response.completed", "response": {"output": [{"type": "reasoning", "id": "r"}, `+message+`]}}`), "43", chat.Stopped},
		"no count of the output": {"anthropic", events(`{"type": "message_start", "message": {"usage": {"input_tokens": 9, "output_tokens": 1}}}`,
			`{"type": "message_delta", "delta": {"stop_reason": "end_turn"}}`, `{"type": "message_stop"}`), "", chat.Stopped},
	} {
		reply, failed := attemptOn(t, c.api, strings.NewReader(c.stream))
		require.Nil(t, failed, name)
		assert.Equal(t, []any{c.text, c.finish, chat.Usage{}}, []any{reply.Text, reply.Finish, reply.Usage}, name)
	}
}

// listenedTo is a model without stream, whose server gives this body.
func listenedTo(stream string, pool *Pool) remote {
	r := newRemote(&Model{}, "http://127.0.0.1", pool, nil)
	r.client = &http.Client{Transport: fixedBody{strings.NewReader(stream)}}
	return r
}

func TestAClientsStreamNeedsAFinishReasonButNotTheFinalEvent(t *testing.T) {
	_, _, reply, err := heard(t, listenedTo(events(opens("a", "m"), `{"choices": [{"finish_reason": "stop"}]}`), &Pool{}))
	require.NoError(t, err)
	require.Equal(t, "4", reply.Text)
	_, _, _, err = heard(t, listenedTo(events(opens("a", "m")), &Pool{}))
	require.ErrorAs(t, err, new(*chat.Loss))
}

func TestAFilterInMidStreamIsARefusalAndChangesNothing(t *testing.T) {
	r := listenedTo(events(opens("a", "m"), `{"error": {"code": "content_filter"}}`), &Pool{})
	_, _, reply, err := heard(t, r)
	require.NoError(t, err)
	require.Equal(t, []any{"4", chat.Refused}, []any{reply.Text, reply.Finish})
	require.Empty(t, r.quirks.learned)
}

func TestAKeyIsFoundHoweverJSONEscapesIt(t *testing.T) {
	keys := Keys{"Zq8&r7+Lm2/Xv9"}
	const body = `{"detail": "bad Zq8\u0026r7\u002BLm2\/Xv9"}`
	assert.True(t, keys.InJSON(body))
	assert.False(t, keys.InJSON(`{"detail": "bad Zq8\u0026"}`))
	assert.Equal(t, `{"detail": "bad [key]"}`, keys.FromError(body))
}

func TestAFinalEventDoesNotMakeHalfAReplyWhole(t *testing.T) {
	const half = `data: {"choices": [{"delta": {"content": "It is 4"}}]}` + "\n\n"
	const completed = `{"type": "response.completed", "response": {"status": "completed", "output": []}}`
	stop := events(`{"choices": [{"finish_reason": "stop"}]}`, "[DONE]")
	for name, c := range map[string]struct{ api, stream string }{
		"no finish reason":      {"", half + "data: [DONE]\n\n"},
		"an error, as vLLM":     {"", half + `data: {"error": {"message": "died"}}` + "\n\ndata: [DONE]\n\n"},
		"a garbled event":       {"", half + "data: {\"choi\n\n" + `data: {"choices": [{"finish_reason": "stop"}]}` + "\n\ndata: [DONE]\n\n"},
		"two events as one":     {"", half[:len(half)-1] + half + `data: {"choices": [{"finish_reason": "stop"}]}` + "\n\ndata: [DONE]\n\n"},
		"stop after an error":   {"", half + events(`{"choices": [{"finish_reason": "error"}]}`) + stop},
		"an error at the top":   {"", half + events(`{"object": "error", "message": "died", "code": 500}`) + stop},
		"a second reply":        {"", events(opens("a", "m"), `{"id": "a", "choices": [{"delta": {"content": "4"}}]}`, opens("b", "m")) + stop},
		"an error after length": {"", half + events(`{"choices": [{"finish_reason": "length"}]}`, `{"choices": [{"finish_reason": "error"}]}`) + stop},
		"a second model":        {"", events(opens("a", "m"), opens("b", "n")) + stop},
		"an item that is lost":  {"responses", events(`{"type": "response.output_item.added", "item": {"type": "message"}}`, completed)},
		"words that are lost":   {"responses", events(`{"type": "response.output_text.delta", "delta": "43"}`, completed)},
		"no stop reason":        {"anthropic", `data: {"type": "message_stop"}` + "\n\n"},
		"a failed response":     {"responses", `data: {"type": "response.failed", "response": {"status": "completed", "output": []}}` + "\n\n"},
		"a steered response":    {"responses", `data: {"type": "response.incomplete", "response": {"incomplete_details": {"reason": "steered"}}}` + "\n\n"},
	} {
		reply, failed := attemptOn(t, c.api, strings.NewReader(c.stream))
		require.NotNil(t, failed, name)
		assert.Equal(t, []any{chat.Reply{}, true}, []any{reply, failed.Redraw().Doubtful}, name)
	}
}

func TestAServerThatDoesNotStreamGivesNoFirstToken(t *testing.T) {
	reply, failed := attemptOn(t, "", strings.NewReader("\n  "+choice(`"content": "a"`, "stop")))
	require.Nil(t, failed)
	require.Equal(t, chat.Reply{Text: "a"}, reply)
}

// heard asks once, and gives what a listener was told.
func heard(t *testing.T, model chat.Model) (text, reasoning string, reply chat.Reply, err error) {
	reply, err = model.Reply(t.Context(), chat.Request{
		Messages: []chat.Message{{Role: chat.User, Content: "?"}},
		Hear: func(d chat.Delta) bool {
			text, reasoning = text+d.Text, reasoning+d.Reasoning
			return true
		},
	})
	return text, reasoning, reply, err
}

func TestAListenerHearsOnlyWhatARunWouldScore(t *testing.T) {
	t.Setenv("TEST_KEY", testKey)
	for _, c := range []struct{ said, text, reasoning, whole string }{
		{"It is 4.", "It is 4.", "", "It is 4."},
		{"  <b>4</b>", "  <b>4</b>", "", "  <b>4</b>"},
		{"<think>add them</think>\n\nIt is 4.", "It is 4.", "add them", "It is 4."},
		{"<think>never closed", "", "", ""},
		{"It is " + testKey + " and more", "It is ", "", "It is [key] and more"},
		{"It is sk-te, not sk", "It is sk-te, not ", "", "It is sk-te, not sk"},
	} {
		for _, v := range []strict.Vendor{strict.Chat, strict.Responses, strict.Messages} {
			s := &strict.Server{Vendor: v, Answer: strict.InOrder(strict.Answer{Text: c.said}), Fragment: 1}
			text, reasoning, reply, err := heard(t, open(t, s, specs.Model{KeyEnv: "TEST_KEY"}, &Pool{}))
			require.NoError(t, err)
			assert.Equal(t, []string{c.whole, c.reasoning}, []string{reply.Text, reasoning}, "%s: %q", v, c.said)
			// The end of a message lets go of what only looked like a key.
			assert.True(t, text == c.text || text == c.said && c.whole == c.said, "%s: %q gave %q", v, c.said, text)
		}
	}
}

func TestNoSplitOfATextLetsAKeyThrough(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{testKey, testKey[:5], testKey[5:], "s", " ", "é", "<think>", "</think>"})).Draw(t, "pieces")
		whole := []rune(strings.Join(pieces, ""))
		var text, reasoning string
		r := &relay{secrets: Keys{testKey}, hear: func(d chat.Delta) bool {
			text, reasoning = text+d.Text, reasoning+d.Reasoning
			return true
		}}
		for rest := whole; len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "length")
			r.add(chat.Delta{Text: string(rest[:n])})
			rest = rest[n:]
		}
		require.NotContains(t, text, testKey)
		require.NotContains(t, reasoning, testKey)
		_, reply := chat.SplitReasoning(r.secrets.FromReply(string(whole)))
		if !strings.Contains(string(whole), "</think>") {
			require.True(t, strings.HasPrefix(reply, r.finish()), "%q does not begin %q", text, reply)
		}
	})
}

func TestReasoningWithNoOpeningMarkerIsNeverGivenAsAWholeReply(t *testing.T) {
	var notes []string
	s := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Answer{Text: "Is it Paris? No.</think>Lyon"})}
	model := open(t, s, specs.Model{}, &Pool{Say: func(note string) { notes = append(notes, note) }})
	_, _, _, err := heard(t, model)
	require.ErrorIs(t, err, errRetracted)
	require.Len(t, notes, 1)

	text, _, reply, err := heard(t, model)
	require.NoError(t, err)
	require.Equal(t, []string{"", "Lyon"}, []string{text, reply.Text})
}

func TestAStreamThatWasHeardIsNotTriedAgain(t *testing.T) {
	s := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Answer{Text: "It is", Unfinished: true}, strict.Answer{Text: "4"})}
	text, _, _, err := heard(t, open(t, s, specs.Model{}, &Pool{}))
	_, lost := errors.AsType[*chat.Loss](err)
	require.Equal(t, []any{"It is", true, 1}, []any{text, lost, len(s.Requests())})
}

func TestStreamsShareAConnection(t *testing.T) {
	connections := map[string]bool{}
	s := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Answer{Text: "4"})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		connections[r.RemoteAddr] = true
		s.ServeHTTP(w, r)
	}))
	r := newRemote(&Model{Model: specs.Model{Name: "m", Stream: true}}, server.URL+"/v1", &Pool{}, nil)
	const requests = 20
	for i := range requests {
		_, err := r.Reply(t.Context(), chat.Request{Messages: []chat.Message{{Role: chat.User, Content: fmt.Sprint(i)}}})
		require.NoError(t, err)
	}
	server.Close()
	require.Less(t, len(connections), requests/2)
}

func TestAResponseThatUsedAllItsTokensWasCutOff(t *testing.T) {
	for limit, want := range map[string]chat.Finish{"20": chat.CutOff, "21": chat.Stopped} {
		s := &strict.Server{Vendor: strict.Responses, Answer: strict.InOrder(strict.Answer{Text: "It is", Usage: strict.Usage{Input: 100, Output: 20}})}
		_, _, reply, err := heard(t, open(t, s, specs.Model{Params: dialect.Fields{"max_output_tokens": []byte(limit)}}, &Pool{}))
		require.NoError(t, err)
		require.Equal(t, want, reply.Finish)
	}
}

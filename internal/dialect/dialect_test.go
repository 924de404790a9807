package dialect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
)

// rich is a reply in each dialect that has reasoning, text, calls, and fields that no SDK knows.
var rich = map[Dialect]string{
	Completions: `{"model": "m", "choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "content": "one two",
		"reasoning_content": "hm", "novel": {"n": 12345678901234567890}, "tool_calls": [
		{"id": "x", "type": "function", "function": {"name": "f", "arguments": "{}"}, "extra_content": {"google": {"thought_signature": "s"}}},
		{"id": "y", "type": "function", "function": {"name": "f", "arguments": "{\"n\":1}", "inner": 1}}]}}],
		"usage": {"prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 40, "cache_write_tokens": 20},
		"completion_tokens_details": {"reasoning_tokens": 4}}}`,
	Messages: `{"model": "m", "stop_reason": "tool_use", "content": ` + richBlocks + `,
		"usage": {"input_tokens": 40, "cache_read_input_tokens": 40, "cache_creation_input_tokens": 20, "output_tokens": 10,
		"output_tokens_details": {"thinking_tokens": 4}}}`,
	Responses: `{"model": "m", "status": "completed", "output": ` + richItems + `,
		"usage": {"input_tokens": 100, "output_tokens": 10, "input_tokens_details": {"cached_tokens": 40, "cache_write_tokens": 20},
		"output_tokens_details": {"reasoning_tokens": 4}}}`,
}

const richBlocks = `[{"type": "thinking", "thinking": "hm", "signature": "s"}, {"type": "text", "text": "one "},
	{"type": "tool_use", "id": "x", "name": "f", "input": {}, "caller": {"type": "direct"}}, {"type": "redacted_thinking", "data": "d"},
	{"type": "text", "text": "two", "novel": 1}, {"type": "tool_use", "id": "y", "name": "f", "input": {"n":1}}]`

const richItems = `[{"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": "hm"}], "encrypted_content": "e"},
	{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "phase": "commentary", "content": [{"type": "output_text", "text": "one ", "annotations": []}]},
	{"type": "reasoning", "id": "rs_2", "summary": [], "encrypted_content": "f"},
	{"type": "message", "id": "msg_2", "role": "assistant", "status": "completed", "phase": "final_answer", "content": [{"type": "output_text", "text": "two", "annotations": []}]},
	{"type": "function_call", "id": "fc_1", "status": "completed", "call_id": "x", "name": "f", "arguments": "{}"},
	{"type": "function_call", "id": "fc_2", "status": "completed", "call_id": "y", "name": "f", "arguments": "{\"n\":1}", "novel": 1}]`

func read(t *testing.T, d Dialect, body string) chat.Reply {
	r, ok := d.ReadReply([]byte(body))
	require.True(t, ok, body)
	return r.Reply
}

// resent is the body of a request that holds one turn.
func resent(d Dialect, turn chat.Message) string {
	return string(encode(d.WriteRequest(Request{Request: chat.Request{Seed: chat.NoSeed, Messages: []chat.Message{turn}}})))
}

// written is what a client gets of a reply, after these deltas.
func written(d Dialect, stream bool, r chat.Reply, deltas ...chat.Delta) []byte {
	var out bytes.Buffer
	w := d.NewWriter(&out, Request{Model: "m", Stream: stream, StreamUsage: true}, "")
	for _, delta := range deltas {
		w.Send(delta)
	}
	w.End(r)
	return out.Bytes()
}

func assembled(t *testing.T, d Dialect, stream []byte) (r chat.Reply, deltas []chat.Delta) {
	body, err := ReadStream(d, bytes.NewReader(stream), Listener{Delta: func(d chat.Delta) { deltas = append(deltas, d) }})
	require.NoError(t, err, "%s", stream)
	return read(t, d, string(body)), deltas
}

// plain is a reply without what is one dialect's own.
func plain(r chat.Reply) chat.Reply {
	r.Thinking, r.Calls = nil, append([]chat.Call{}, r.Calls...)
	for i := range r.Calls {
		r.Calls[i].Extra = ""
	}
	return r
}

func TestATurnGoesBackAsItCame(t *testing.T) {
	message := fieldsOf(rich[Completions][strings.Index(rich[Completions], `{"role"`) : strings.Index(rich[Completions], "}]}}]")+3])
	for d, want := range map[Dialect]string{
		Completions: `{"model": "", "messages": [` + string(encode(message)) + `]}`,
		Messages:    `{"model": "", "max_tokens": 4096, "messages": [{"role": "assistant", "content": ` + richBlocks + `}]}`,
		Responses:   `{"model": "", "store": false, "input": ` + richItems + `}`,
	} {
		assert.JSONEq(t, want, resent(d, read(t, d, rich[d]).Turn()))
	}
	assert.Contains(t, resent(Completions, read(t, Completions, rich[Completions]).Turn()), "12345678901234567890")
}

// A reply that passes through a server of the same dialect loses nothing, however it is sent.
func TestAReplyThatIsWrittenIsReadTheSame(t *testing.T) {
	for _, d := range All {
		given := read(t, d, rich[d])
		streamed, deltas := assembled(t, d, written(d, true, given))
		live, _ := assembled(t, d, written(d, true, given, deltas...))
		for way, r := range map[string]chat.Reply{"whole": read(t, d, string(written(d, false, given))), "streamed": streamed, "live": live} {
			assert.Equal(t, plain(given), plain(r), "%s, %s", d.Facts().Route, way)
			assert.JSONEq(t, resent(d, given.Turn()), resent(d, r.Turn()), "%s, %s", d.Facts().Route, way)
		}

		req, err := d.ReadRequest([]byte(resent(d, given.Turn())))
		require.NoError(t, err)
		assert.JSONEq(t, resent(d, given.Turn()), resent(d, req.Messages[0]))
	}
}

func TestAReplyIsTheSameInEveryDialect(t *testing.T) {
	want := plain(read(t, Completions, rich[Completions]))
	require.Equal(t, []any{"one two", "hm", 40.0, 20.0, 4.0, 110.0}, []any{want.Text, want.Reasoning, want.Cached, want.Written, want.Reasoned, *want.Usage.Tokens})
	for _, d := range All {
		assert.Equal(t, want, plain(read(t, d, rich[d])))
		r, _ := assembled(t, d, written(d, true, want, chat.Delta{Reasoning: "hm"}, chat.Delta{Text: "one"}))
		assert.Equal(t, want, plain(r), d.Facts().Route)
	}
}

func TestWhatAWriterMadeUpIsNotSentOn(t *testing.T) {
	given := chat.Reply{Text: "a", Reasoning: "hm", Calls: []chat.Call{{ID: "x", Name: "f", Arguments: `{"n": `}}}
	for d, wrap := range map[Dialect]func(Fields) string{
		Messages: func(r Fields) string {
			return `{"messages": [{"role": "assistant", "content": ` + string(r["content"]) + `}]}`
		},
		Responses: func(r Fields) string { return `{"input": ` + string(r["output"]) + `}` },
	} {
		req, err := d.ReadRequest([]byte(wrap(fieldsOf(written(d, false, given)))))
		require.NoError(t, err)
		assert.Equal(t, []chat.Message{given.Turn()}, req.Messages)
	}
}

func TestARefusalKeepsItsField(t *testing.T) {
	given := chat.Reply{Text: "No.", Refusal: "No.", Finish: chat.Refused}
	for _, d := range []Dialect{Completions, Responses} {
		streamed, _ := assembled(t, d, written(d, true, given))
		for _, r := range []chat.Reply{streamed, read(t, d, string(written(d, false, given)))} {
			assert.Equal(t, []string{"", "No."}, []string{r.Text, r.Refusal})
		}
	}
	assert.Contains(t, string(written(Messages, false, given)), `"stop_reason":"refusal"`)
}

func TestThoughtsGoBackUnderTheirOwnFields(t *testing.T) {
	for _, fields := range []string{
		`"content": "", "reasoning_content": "r"`,
		`"content": "", "reasoning": "r", "reasoning_details": [{"data": "x", "index": 0}]`,
		`"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "r"}], "signature": "s"}, {"type": "text", "text": "a"}]`,
	} {
		r := read(t, Completions, `{"choices": [{"message": {"annotations": [], "novel": null, `+fields+`}}]}`)
		assert.Equal(t, "r", r.Reasoning)
		assert.JSONEq(t, `{"role": "assistant", `+fields+`}`, string(encode(writeTurn(r.Turn(), nil))))
	}
}

func TestAShortenedTextKeepsItsSignature(t *testing.T) {
	for d, body := range map[Dialect]string{
		Completions: `{"choices": [{"message": {"content": [{"type": "thinking", "signature": "SIGNED"}, {"type": "text", "text": "long"}]}}]}`,
		Responses:   `{"output": [{"type": "message", "id": "SIGNED", "content": [{"text": "long"}]}]}`,
	} {
		turn := read(t, d, body).Turn()
		turn.Content = "short"
		assert.Regexp(t, `SIGNED.*short|short.*SIGNED`, resent(d, turn))
		assert.NotContains(t, resent(d, turn), "long")
	}
}

func TestAMalformedCallGoesBackAsOneThatServersTake(t *testing.T) {
	for given, want := range map[string]string{
		`{"b": 1, "a": 2}`: `{"b": 1, "a": 2}`, `{`: `{}`, `{a: 1}`: `{}`, `[1]`: `{}`, `{"a":"\ud800"}`: "{\"a\":\"\ufffd\"}",
	} {
		name, arguments := resendable(chat.Call{Name: "f g", Arguments: given}, nil)
		assert.Equal(t, []string{"f_g", want}, []string{name, string(arguments)})
	}
}

func TestMessagesFillsWhatItMayNotLeaveBlank(t *testing.T) {
	req := Request{Request: chat.Request{Messages: []chat.Message{
		{Role: chat.System}, {Role: chat.User, Content: " "}, {Role: chat.Assistant},
		{Role: chat.Result, CallID: "x"}, {Role: chat.Result, CallID: "y", Content: "no", Bad: true},
	}}}
	assert.JSONEq(t, `{"model": "", "max_tokens": 4096, "messages": [{"role": "user", "content": [{"type": "text", "text": "(empty)"},
		{"type": "tool_result", "tool_use_id": "x"}, {"type": "tool_result", "tool_use_id": "y", "is_error": true, "content": "no"}]}]}`,
		string(encode(Messages.WriteRequest(req))))
}

func TestThinkingHasRoomWhenNoLimitIsSet(t *testing.T) {
	for params, want := range map[string]string{
		`{}`: "4096", `{"thinking": {"type": "disabled"}}`: "4096", `{"thinking": {"type": "enabled", "budget_tokens": 8000}}`: "12096",
		`{"thinking": {"type": "adaptive"}}`: "20480", `{"thinking": {"type": "adaptive"}, "max_tokens": 99}`: "99",
	} {
		body := fieldsOf(encode(Messages.WriteRequest(Request{Request: chat.Request{Params: fieldsOf(params)}})))
		assert.Equal(t, want, string(body["max_tokens"]), params)
	}
}

func TestARequestIsTheSameInEveryDialect(t *testing.T) {
	png := chat.NewImage("image/png", []byte("png"))
	want := chat.Request{
		Seed:  chat.NoSeed,
		Tools: []chat.Tool{{Name: "f", Description: "d", Parameters: []byte(`{"type":"object"}`), Strict: new(true)}},
		Messages: []chat.Message{
			{Role: chat.System, Content: "s"},
			{Role: chat.User, Content: "first\nsécond", Images: []chat.Image{png, {URL: "https://example.com/a.png", At: 5}}},
			{Role: chat.Assistant, Content: "a", Calls: []chat.Call{{ID: "x", Name: "f", Arguments: `{"n":1}`}}},
			{Role: chat.Result, CallID: "x", Content: "r"},
			{Role: chat.User, Content: "more"},
		},
	}
	for _, d := range All {
		got, err := d.ReadRequest(encode(d.WriteRequest(Request{Request: want, Model: "m", Stream: true})))
		require.NoError(t, err)
		got.Params = nil
		got.Messages[1].Images[0].Detail, got.Messages[1].Images[1].Detail = "", "" // Responses demands one
		assert.Equal(t, Request{Request: want, Model: "m", Stream: true}, got, d.Facts().Route)
	}
}

func TestAResultsImagesFollowAllTheResultsInChatCompletions(t *testing.T) {
	image := []chat.Image{{URL: "u"}}
	moved := moveResultImages([]chat.Message{{Role: chat.Result, CallID: "x", Images: image}, {Role: chat.Result, CallID: "y"}})
	require.Len(t, moved, 3)
	assert.Empty(t, moved[0].Images)
	assert.JSONEq(t, `{"role": "user", "content": [{"type": "text", "text": "The result of x shows:"}, {"type": "image_url", "image_url": {"url": "u"}}]}`,
		string(encode(writeTurn(moved[2], nil))))
}

func TestAFormIsTheSameInEveryDialect(t *testing.T) {
	forms := map[Dialect]string{
		Completions: `{"max_tokens": 9, "tool_choice": {"type": "function", "function": {"name": "f"}}, "parallel_tool_calls": false,
			"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": {"type": "object"}}}}`,
		Responses: `{"max_output_tokens": 9, "tool_choice": {"type": "function", "name": "f"}, "parallel_tool_calls": false,
			"text": {"format": {"type": "json_schema", "name": "reply", "schema": {"type": "object"}, "strict": false}}}`,
		Messages: `{"max_tokens": 9, "tool_choice": {"type": "tool", "name": "f", "disable_parallel_tool_use": true},
			"output_config": {"format": {"type": "json_schema", "schema": {"type": "object"}}}}`,
	}
	for _, from := range All {
		for _, to := range All {
			sent := fieldsOf(Overlay([]byte(forms[from]), []byte(`{"temperature": 2}`)))
			got := string(encode(Translate(sent, from, to, nil)))
			if to == Completions {
				got = strings.Replace(got, `,"strict":false`, "", 1) // it is the default
			}
			assert.JSONEq(t, forms[to], got, "%s to %s", from.Facts().Route, to.Facts().Route)
		}
	}
	assert.Empty(t, Translate(fieldsOf(`{"stop": "x"}`), Completions, Responses, nil))
	assert.JSONEq(t, `{"stop_sequences": ["x"], "tool_choice": {"type": "any"}}`,
		string(encode(Translate(fieldsOf(`{"stop": "x", "tool_choice": "required"}`), Completions, Messages, nil))))
}

func TestARequestThatCannotBeServedSaysWhy(t *testing.T) {
	for _, c := range []struct {
		d          Dialect
		body, says string
	}{
		{Responses, `{"input": "a", "previous_response_id": "r"}`, "send the whole conversation"},
		{Responses, `{"input": [{"type": "item_reference", "id": "r"}]}`, "input[0].type must be"},
		{Responses, `{"input": [{"role": "user", "content": [{"type": "input_image", "file_id": "f"}]}]}`, "input[0].content is not text or an image"},
		{Responses, `{"input": "a", "tools": [{"type": "web_search"}]}`, "tools[0] is not a function"},
		{Responses, `{}`, "input must be"},
		{Messages, `{"messages": [{"role": "user", "content": [{"type": "document"}]}]}`, "messages[0].content is not text"},
		{Messages, `{"messages": [{"role": "tool", "content": "a"}]}`, "messages[0].role must be"},
		{Messages, `{"tools": [{"type": "web_search_20250305", "name": "web_search"}]}`, "tools[0] is not"},
		{Messages, `{"messages": 3}`, "cannot be a JSON number"},
	} {
		_, err := c.d.ReadRequest([]byte(c.body))
		assert.ErrorContains(t, err, c.says)
	}
}

func chunks(deltas ...string) []byte {
	var stream bytes.Buffer
	stream.WriteString(": ping\r\n\r\n" + `data:{"choices": []}` + "\r\n\r\n")
	for _, delta := range deltas {
		fmt.Fprintf(&stream, "data: {\"choices\": [{\"delta\": %s}]}\r\n\r\n", delta)
	}
	return append(stream.Bytes(), "data: [DONE]\n"...)
}

func TestFragmentsAreJoinedAsServersMeanThem(t *testing.T) {
	const f, g = `"function": {"name": "f", "arguments": "{}"}`, `"function": {"name": "g", "arguments": "{}"}`
	for name, c := range map[string]struct {
		deltas []string
		want   string
	}{
		"calls that interleave": {
			[]string{`{"tool_calls": [{"index": 0, "id": "x", "function": {"name": "f", "arguments": "{"}}, {"index": 1, "id": "y", ` + g + `}]}`, `{"tool_calls": [{"index": 0, "function": {"arguments": "}"}}]}`},
			"x f {}|y g {}|",
		},
		"calls under one index":     {[]string{`{"tool_calls": [{"index": 0, "id": "x", ` + f + `}]}`, `{"tool_calls": [{"index": 0, "id": "y", ` + f + `}]}`}, "x f {}|y f {}|"},
		"calls with no index or id": {[]string{`{"tool_calls": [{` + f + `}, {` + g + `}]}`}, " f {}| g {}|"},
		"a name in each fragment": {
			[]string{`{"tool_calls": [{"index": 0, "id": "x", "function": {"name": "f", "arguments": "{"}}]}`, `{"tool_calls": [{"index": 0, "id": "x", "function": {"name": "f", "arguments": "}"}}]}`},
			"x f {}|",
		},
		"reasoning details": {
			[]string{
				`{"reasoning_details": [{"type": "text", "index": 0, "format": "v1", "text": "a"}]}`, `{"reasoning_details": [{"type": "text", "index": 0, "format": "v1", "text": "a"}]}`,
				`{"reasoning_details": [{"type": "text", "index": 0, "signature": "s"}]}`, `{"reasoning_details": [{"type": "encrypted", "index": 0, "data": "d"}]}`,
			},
			`{"reasoning_details":[{"format":"v1","index":0,"signature":"s","text":"aa","type":"text"},{"data":"d","index":0,"type":"encrypted"}]}`,
		},
	} {
		r, _ := assembled(t, Completions, chunks(c.deltas...))
		got := string(r.Thinking)
		for _, call := range r.Calls {
			got += call.ID + " " + call.Name + " " + call.Arguments + "|"
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestTheLimitIsOnAReplyAndNotOnItsEvents(t *testing.T) {
	padded := `data: {"id": "` + strings.Repeat("x", 1<<20) + `", "choices": [{"delta": {"content": "a"}}]}` + "\n\n"
	var events []io.Reader
	for range limit.Reply>>20 + 1 {
		events = append(events, strings.NewReader(padded))
	}
	body, err := ReadStream(Completions, io.MultiReader(append(events, strings.NewReader("data: [DONE]\n\n"))...), Listener{})
	require.NoError(t, err)
	assert.True(t, json.Valid(body))

	_, err = ReadStream(Completions, strings.NewReader("data: "+strings.Repeat("x", limit.Reply)), Listener{})
	assert.ErrorIs(t, err, ErrTooLarge)
}

func TestAClientsFormLeavesAModelRoomToThink(t *testing.T) {
	asked := fieldsOf(`{"max_tokens": 1024, "tool_choice": "required"}`)
	for thinking, want := range map[string]string{
		`{"type": "disabled"}`:                       `{"max_tokens": 1024, "tool_choice": {"type": "any"}}`,
		`{"type": "adaptive"}`:                       `{"max_tokens": 1024}`,
		`{"type": "enabled", "budget_tokens": 2048}`: `{"max_tokens": 3072}`,
	} {
		assert.JSONEq(t, want, string(encode(Translate(asked, Completions, Messages, Fields{"thinking": []byte(thinking)}))))
	}
}

func TestDroppingStaleThinkingLeavesTheLimitAsItWas(t *testing.T) {
	for _, params := range []string{`{}`, `{"thinking": {"type": "adaptive"}}`, `{"max_tokens": 99}`, `{"max_tokens": null}`} {
		req := Request{Request: chat.Request{Params: fieldsOf(params)}}
		before, after := fieldsOf(encode(Messages.WriteRequest(req))), fieldsOf(encode(Messages.WriteRequest(dropStale(req))))
		assert.Equal(t, string(before["max_tokens"]), string(after["max_tokens"]), params)
		assert.Contains(t, string(after["thinking"]), "drop_block")
	}
}

func TestOnlyKnownFieldsAreKeptOfAClientsTurn(t *testing.T) {
	for _, d := range All {
		sent := resent(d, KnownOnly(d, read(t, d, rich[d]).Turn()))
		assert.NotRegexp(t, "novel|inner", sent)
		assert.Regexp(t, `"reasoning_content":"hm".*"thought_signature":"s"|"signature":"s".*"caller"|"encrypted_content":"e".*"phase"`, sent)
	}
}

func TestARefusalThatRepeatsTheStreamedTextEndsTheStream(t *testing.T) {
	given := chat.Reply{Text: "No.", Refusal: "No.", Finish: chat.Refused}
	for _, d := range All {
		r, _ := assembled(t, d, written(d, true, given, chat.Delta{Text: "No."}))
		assert.Equal(t, "No.", r.Text)
	}
}

func TestACutOffItemIsIncomplete(t *testing.T) {
	for _, r := range []chat.Reply{{Text: "It"}, {Text: "It", Calls: []chat.Call{{ID: "x", Name: "f", Arguments: "{"}}}} {
		r.Finish = chat.CutOff
		var response struct{ Output []struct{ Status string } }
		require.NoError(t, json.Unmarshal(written(Responses, false, r), &response))
		assert.Equal(t, "incomplete", response.Output[len(r.Calls)].Status)
	}
}

func TestABodyThatNestsWithoutEndIsNoReply(t *testing.T) {
	for _, d := range All {
		_, ok := d.ReadReply([]byte(`{"id": ` + strings.Repeat("[", limit.Reply-10)))
		assert.False(t, ok)
	}
}

func TestOnlyTheFirstChoiceIsRead(t *testing.T) {
	const body = `{"choices": [{"message": {"content": "a"}}, {"message": {"content": "b"}}]}`
	assert.Equal(t, "a", read(t, Completions, body).Text)
	_, ok := Completions.ReadReply([]byte(strings.Replace(body, "}}, {", "}}{", 1)))
	assert.False(t, ok, "the rest must still be JSON")
}

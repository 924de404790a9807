package dialect

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
)

// checkWritable shows that a reply can be sent back to its server, and on to a client.
func checkWritable(t *testing.T, d Dialect, r chat.Reply) {
	require.True(t, json.Valid([]byte(resent(d, r.Turn()))))
	require.True(t, json.Valid(written(d, false, r)))
	_, err := ReadStream(d, bytes.NewReader(written(d, true, r)), Listener{})
	require.NoError(t, err)
	for _, c := range r.Calls {
		name, arguments := resendable(c, nil)
		require.Regexp(t, `^[\w-]{1,64}$`, name)
		require.True(t, isObject(string(arguments)))
	}
}

func checkStream(t *testing.T, d Dialect, stream []byte) {
	body, err := ReadStream(d, bytes.NewReader(stream), Listener{Token: func() {}, Delta: func(chat.Delta) {}})
	if err != nil {
		require.Nil(t, body)
		return
	}
	require.True(t, json.Valid(body), "%q", body)
	r, ok := d.ReadReply(body)
	if !ok || r.Failed {
		return
	}
	// An escape can spell the final event in other bytes, and so can data on several lines.
	if !bytes.Contains(stream, []byte(`\`)) {
		joined := bytes.Join(bytes.Fields(bytes.ReplaceAll(stream, []byte("data:"), nil)), nil)
		require.Regexp(t, finalEvents[d], string(joined), "a reply came without its final event")
	}
	checkWritable(t, d, r.Reply)
}

var finalEvents = map[Dialect]*regexp.Regexp{
	Completions: regexp.MustCompile(`\[DONE\]`),
	Messages:    regexp.MustCompile(`message_stop`),
	Responses:   regexp.MustCompile(`response\.(completed|incomplete|failed)`),
}

// richStream streams the rich reply.
func richStream(d Dialect) []byte {
	given, _ := d.ReadReply([]byte(rich[d]))
	return written(d, true, given.Reply)
}

func fuzzStream(f *testing.F, d Dialect, seeds ...[]byte) {
	for _, seed := range append(seeds, richStream(d), written(d, true, chat.Reply{Text: "a"})) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream []byte) { checkStream(t, d, stream) })
}

// misshapen gives a JSON text again and again, each time with one of its values replaced by one of another type.
func misshapen(t *testing.T, text []byte) (variants [][]byte) {
	var whole any
	require.NoError(t, json.Unmarshal(text, &whole))
	var visit func(value any, put func(any))
	visit = func(value any, put func(any)) {
		for _, other := range []any{nil, 1, "x", []any{nil}, object{}} {
			put(other)
			variants = append(variants, encode(whole))
		}
		put(value)
		fields, _ := value.(object)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			visit(fields[name], func(v any) { fields[name] = v })
		}
		items, _ := value.([]any)
		for i := range items {
			visit(items[i], func(v any) { items[i] = v })
		}
	}
	visit(whole, func(v any) { whole = v })
	return variants
}

// A fuzzer seldom changes a value's type and leaves the JSON sound, so this does it for every value.
func TestNoValueOfTheWrongTypeBreaksAReader(t *testing.T) {
	for _, d := range All {
		for _, body := range misshapen(t, []byte(rich[d])) {
			checkReply(t, body)
		}
		for _, body := range misshapen(t, []byte(resent(d, read(t, d, rich[d]).Turn()))) {
			checkRequest(t, body)
		}
		stream := richStream(d)
		for line := range bytes.Lines(stream) {
			if data, isData := bytes.CutPrefix(bytes.TrimSpace(line), []byte("data: ")); isData && json.Valid(data) {
				for _, other := range misshapen(t, data) {
					checkStream(t, d, bytes.Replace(stream, data, other, 1))
				}
			}
		}
	}
}

func FuzzCompletionsStream(f *testing.F) {
	fuzzStream(f, Completions, chunks(`{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "a"}]}]}`, `{"content": "b"}`,
		`{"tool_calls": [{"index": 0, "id": "x", "function": {"name": "f", "arguments": "{"}}], "reasoning_details": [{"index": 0, "text": "a"}]}`))
}

func FuzzMessagesStream(f *testing.F) { fuzzStream(f, Messages) }

func FuzzResponsesStream(f *testing.F) { fuzzStream(f, Responses) }

func FuzzReplies(f *testing.F) {
	for _, d := range All {
		f.Add([]byte(rich[d]))
	}
	f.Add([]byte(`[{"error": {"code": 429, "message": "m", "details": [{"retryDelay": "1s"}]}}]`))
	f.Fuzz(checkReply)
}

func checkReply(t *testing.T, body []byte) {
	require.GreaterOrEqual(t, ReadError(400, body).Wait.Seconds(), 0.0)
	for _, d := range All {
		if r, ok := d.ReadReply(body); ok {
			require.True(t, json.Valid(body), "a broken reply passed for whole")
			checkWritable(t, d, r.Reply)
		}
	}
}

func FuzzRequests(f *testing.F) {
	for _, d := range All {
		given, _ := d.ReadReply([]byte(rich[d]))
		f.Add([]byte(resent(d, given.Turn())))
		f.Add([]byte(resent(d, chat.Message{Role: chat.User, Content: "é", Images: []chat.Image{{URL: "data:image/png;base64,AA", At: 1}}})))
	}
	f.Add([]byte(`{"tool_choice": {"type": "any"}, "response_format": {"type": "json_schema"}, "stop": ["a"], "text": {"format": {}}, "input": "a"}`))
	f.Fuzz(checkRequest)
}

func checkRequest(t *testing.T, body []byte) {
	for _, from := range All {
		req, err := from.ReadRequest(body)
		if err != nil {
			continue
		}
		sent := req.Params
		for _, to := range All {
			req.Params = Translate(sent, from, to, sent)
			_, err := json.Marshal(to.WriteRequest(req))
			require.NoError(t, err)
		}
	}
}

func FuzzAStringIsReadAsJSONMeansIt(f *testing.F) {
	for _, seed := range []string{`"a\n\u00e9"`, `"\ud800"`, `"\ud83d\ude42"`, `"\ud800\u0041"`, "\"\xff\"", "\"\xff\\n\"", `"\/"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want string
		if bytes.HasPrefix(data, []byte(`"`)) && json.Unmarshal(data, &want) == nil {
			require.Equal(t, want, stringOf(data))
		}
	})
}

package dialect

import (
	"bytes"
	"encoding/json"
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

func fuzzStream(f *testing.F, d Dialect, finalEvent string, seeds ...[]byte) {
	given, _ := d.ReadReply([]byte(rich[d]))
	for _, seed := range append(seeds, written(d, true, given.Reply)) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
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
		if joined := bytes.Join(bytes.Fields(bytes.ReplaceAll(stream, []byte("data:"), nil)), nil); !bytes.Contains(stream, []byte(`\`)) {
			require.Regexp(t, finalEvent, string(joined), "a reply came without its final event")
		}
		checkWritable(t, d, r.Reply)
	})
}

func FuzzCompletionsStream(f *testing.F) {
	fuzzStream(f, Completions, `\[DONE\]`, chunks(`{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "a"}]}]}`, `{"content": "b"}`,
		`{"tool_calls": [{"index": 0, "id": "x", "function": {"name": "f", "arguments": "{"}}], "reasoning_details": [{"index": 0, "text": "a"}]}`))
}

func FuzzMessagesStream(f *testing.F) { fuzzStream(f, Messages, `message_stop`) }

func FuzzResponsesStream(f *testing.F) {
	fuzzStream(f, Responses, `response\.(completed|incomplete|failed)`)
}

func FuzzReplies(f *testing.F) {
	for _, d := range All {
		f.Add([]byte(rich[d]))
	}
	f.Add([]byte(`[{"error": {"code": 429, "message": "m", "details": [{"retryDelay": "1s"}]}}]`))
	f.Fuzz(func(t *testing.T, body []byte) {
		require.GreaterOrEqual(t, ReadError(400, body).Wait.Seconds(), 0.0)
		for _, d := range All {
			if r, ok := d.ReadReply(body); ok {
				require.True(t, json.Valid(body), "a broken reply passed for whole")
				checkWritable(t, d, r.Reply)
			}
		}
	})
}

func FuzzRequests(f *testing.F) {
	for _, d := range All {
		given, _ := d.ReadReply([]byte(rich[d]))
		f.Add([]byte(resent(d, given.Turn())))
		f.Add([]byte(resent(d, chat.Message{Role: chat.User, Content: "é", Images: []chat.Image{{URL: "data:image/png;base64,AA", At: 1}}})))
	}
	f.Add([]byte(`{"tool_choice": {"type": "any"}, "response_format": {"type": "json_schema"}, "stop": ["a"], "text": {"format": {}}, "input": "a"}`))
	f.Fuzz(func(t *testing.T, body []byte) {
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
	})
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

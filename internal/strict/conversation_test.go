package strict

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
)

const picture = "data:image/png;base64,AAAA"

var working = Answer{
	Thought: "hm", Text: "So.",
	Calls: []chat.Call{{ID: "a", Name: "add", Arguments: `{"n":1}`}, {ID: "b", Name: "add", Arguments: "{}"}},
}

// A conversation is a client's next request, which a test may spoil before it is sent.
type conversation struct {
	*Server
	t      *testing.T
	header http.Header
	body   object
}

func parse(t *testing.T, text string) (v any) {
	require.NoError(t, json.Unmarshal([]byte(text), &v), text)
	return v
}

func opening(t *testing.T, s *Server) *conversation {
	body := `{"model": "m", "tools": [{"type": "function", "function": {"name": "add", "parameters": {"type": "object"}}}], "messages": [
		{"role": "system", "content": "Be brief."},
		{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "` + picture + `"}}, {"type": "text", "text": "Sum?"}]}]}`
	switch s.Vendor {
	case Responses:
		body = `{"model": "m", "store": false, "tools": [{"type": "function", "name": "add", "parameters": {"type": "object"}, "strict": false}], "input": [
			{"role": "developer", "content": "Be brief."},
			{"role": "user", "content": [{"type": "input_image", "image_url": "` + picture + `"}, {"type": "input_text", "text": "Sum?"}]}]}`
	case Messages:
		body = `{"model": "m", "max_tokens": 99, "system": "Be brief.", "tools": [{"name": "add", "input_schema": {"type": "object"}}], "messages": [
			{"role": "user", "content": [{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}, {"type": "text", "text": "Sum?"}]}]}`
	}
	header := http.Header{"Authorization": {"Bearer k"}, "X-Api-Key": {"k"}, "Anthropic-Version": {"2023-06-01"}}
	return &conversation{s, t, header, asObject(parse(t, body))}
}

// afterCalls has taken one reply, and holds it unchanged with its results.
func afterCalls(t *testing.T, v Vendor) *conversation {
	c := opening(t, &Server{Vendor: v, Key: "k", Bind: true, Novel: true, Answer: InOrder(working, Answer{Text: "1"})})
	first := c.send()
	require.Equal(t, http.StatusOK, first.Code, first.Body)
	got := asObject(parse(t, first.Body.String()))
	switch v {
	case Responses:
		c.add(got["output"].([]any)...)
		for _, id := range []string{"a", "b"} {
			c.add(object{"type": "function_call_output", "call_id": id, "output": "done"})
		}
	case Messages:
		c.add(object{"role": "assistant", "content": got["content"]}, parse(t, `{"role": "user", "content": [
			{"type": "tool_result", "tool_use_id": "a", "content": "done"}, {"type": "tool_result", "tool_use_id": "b", "content": "done"}]}`))
	default:
		c.add(asObjects(got["choices"])[0]["message"])
		for _, id := range []string{"a", "b"} {
			c.add(object{"role": "tool", "tool_call_id": id, "content": "done"})
		}
	}
	return c
}

func (c *conversation) add(turns ...any) {
	list := "messages"
	if c.Vendor == Responses {
		list = "input"
	}
	c.body[list] = append(c.body[list].([]any), turns...)
}

func (c *conversation) send() *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "/v1"+c.Vendor.Route(), strings.NewReader(encode(c.body)))
	request.Header = c.header
	recorder := httptest.NewRecorder()
	c.ServeHTTP(recorder, request)
	return recorder
}

// edit makes changes that are joined by "; ". Each is "PATH = JSON", "PATH = @PATH" to copy, or "PATH" to delete.
func (c *conversation) edit(changes string) {
	for change := range strings.SplitSeq(changes, "; ") {
		place, given, sets := strings.Cut(change, " = ")
		var value any
		if from, copies := strings.CutPrefix(given, "@"); copies {
			value = parse(c.t, encode(lookUp(c.body, from)))
		} else if sets {
			value = parse(c.t, given)
		}
		changed(c.body, strings.Split(place, "."), value)
	}
}

func lookUp(v any, place string) any {
	for step := range strings.SplitSeq(place, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			v = v.([]any)[i]
		} else {
			v = v.(object)[step]
		}
	}
	return v
}

// changed sets a value, or deletes it if it is nil. An index one past a list's end adds to the list.
func changed(v any, steps []string, value any) any {
	if len(steps) == 0 {
		return value
	}
	if o, ok := v.(object); ok {
		o[steps[0]] = changed(o[steps[0]], steps[1:], value)
		if o[steps[0]] == nil {
			delete(o, steps[0])
		}
		return o
	}
	list := append(v.([]any), nil)
	i, _ := strconv.Atoi(steps[0])
	list[i] = changed(list[i], steps[1:], value)
	return slices.DeleteFunc(list, func(item any) bool { return item == nil })
}

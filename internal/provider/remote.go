package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
)

// ErrFlood is returned for a response larger than [limit.Reply].
var ErrFlood = errors.New("the reply passed the limit of " + limit.Size(limit.Reply))

// dialects is every API but the default, by a model's api field.
// A new one is a file, a line here and a value of api in the schema.
var dialects = map[string]func(*Model) dialect{
	"anthropic": func(m *Model) dialect { return anthropic{m} },
}

// SpeaksChatCompletions reports whether the model has the default API, which is OpenAI's.
func (m *Model) SpeaksChatCompletions() bool { return m.API == "" }

// A dialect is one API's spelling of requests and replies. Retries, errors,
// keys and call ids are left to [remote], so that they are alike in all.
type dialect interface {
	route() string
	sign(h http.Header, key string)
	// request gives the fields of the body, the model's params among them.
	request(chat.Request) map[string]any
	// reply reads a body. failure is the error that it holds, if any; whole is
	// false unless it says that the turn has ended.
	reply(body []byte) (r chat.Reply, failure json.RawMessage, whole bool)
	// expects tells a user what the endpoint should have been.
	expects() (field, server string)
}

// A remote is a model behind a server.
type remote struct {
	*Model
	wire
	dialect
	endpoint string // with a launched server's port filled in
	pace     *pacer
}

func newRemote(m *Model, endpoint string, pool *Pool, launched *server) remote {
	var d dialect = openAI{m}
	if newDialect, found := dialects[m.API]; found {
		d = newDialect(m)
	}
	r := remote{m, newWire(address(endpoint, d.route()), pool, launched), d, endpoint, pool.pacer(m)}
	d.sign(r.header, m.key())
	return r
}

func (r remote) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	body, err := json.Marshal(r.request(req))
	if err != nil {
		return chat.Reply{}, err
	}
	flooded := false
	reply, err := r.pace.persist(ctx, req.Redrawn, func() (chat.Reply, *setback) {
		buffer := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buffer)
		resp, failed := r.post(ctx, body, buffer)
		flooded = len(resp.body) > limit.Reply
		if failed != nil || flooded {
			return chat.Reply{}, failed
		}
		return r.read(resp, len(req.Tools) > 0 || present(r.Params["tools"]))
	})
	if flooded {
		return reply, ErrFlood
	}
	reply = r.keys.fromTurn(reply)
	reply.Text, reply.Reasoning = apart(reply.Text, reply.Reasoning)
	identify(reply.Calls, req.Messages)
	return reply, err
}

func (r remote) read(resp response, tools bool) (chat.Reply, *setback) {
	reply, failure, whole := r.reply(resp.body)
	if resp.status != http.StatusOK || present(failure) {
		return r.sortError(readError(resp, failure, tools))
	}
	// A reply that does not say it finished may be half a reply, and is never scored.
	if !whole {
		return chat.Reply{}, r.unfinished(resp.body)
	}
	return reply, nil
}

// apart takes reasoning out of the text, and puts it after any that came in a field of its own.
func apart(said, reasoned string) (text, reasoning string) {
	left, text := chat.SplitReasoning(said)
	if strings.Contains(reasoned, left) { // some servers send it in both places
		return text, reasoned
	}
	return text, strings.TrimSpace(reasoned + "\n\n" + left)
}

// fields begins a body with the model's name and params, over a client's own.
// tools, unless empty, replace any in the params.
func (m *Model) fields(client map[string]json.RawMessage, tools []any) map[string]any {
	fields := map[string]any{"model": m.Name}
	for name, value := range client {
		fields[name] = value
	}
	for name, value := range m.Params {
		fields[name] = value
	}
	delete(fields, "seed") // the spec allows it only as null
	if len(tools) > 0 {
		fields["tools"] = tools
	} else if !present(m.Params["tools"]) {
		// One arm may play worlds and plain scenes, and servers refuse these without tools.
		delete(fields, "tool_choice")
		delete(fields, "parallel_tool_calls")
	}
	return fields
}

func present(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

// usage trusts no count of zero, which is what servers that do not count send.
// input includes what was cached, and total includes input.
func (m *Model) usage(input, cached, total float64) (u chat.Usage) {
	if total > 0 && total < 1e12 && input >= 0 && input <= total {
		u.Tokens = &total
		if input > 0 {
			u.Cost = m.costOf(chat.Reply{Input: input, Cached: cached}, total-input)
		}
	}
	return u
}

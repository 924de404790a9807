package proxy

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
)

// A translated request is spelt anew for a server of another dialect, or for the simulated model.
type translated struct {
	*call
	name   string // of the model that it goes to
	stream bool
	writer dialect.Writer
}

// openTranslated is not ok if the request holds what another dialect cannot say. The cell has then been ended.
func (c *call) openTranslated(passed *dialect.Passed) (_ carrier, req chat.Request, ok bool) {
	s, from := c.session, passed.Dialect
	sent, err := from.ReadRequest(c.body)
	if s.model.Simulated() { // it reads only the words, so nothing need be refused
		sent = dialect.Request{Request: passed.Conversation(), Stream: passed.Stream, StreamUsage: passed.StreamUsage}
	} else if err != nil {
		c.cannot(fmt.Sprintf("the agent's request to %s cannot be put in the dialect of its server: %v", c.route, err),
			"name a server that speaks as the agent does, and remove api from through")
		return nil, req, false
	}
	req = chat.Request{Tools: sent.Tools, Params: c.paramsOf(sent)}
	req.Messages, req.Start = plainTurns(s.system, sent.Messages)

	sent.Model = s.nameFor(passed.Model)
	t := &translated{call: c, name: sent.Model, stream: sent.Stream, writer: from.NewWriter(c.out.w, sent, "")}
	if sent.Stream {
		req.Hear = t.passOn
	}
	return t, req, true
}

// plainTurns drops what only the agent's dialect can read, and joins the opening system texts after the arm's own.
// Later system text is given as the user's, since many servers refuse it anywhere but first.
func plainTurns(system string, sent []chat.Message) (turns []chat.Message, start int) {
	texts := []string{system}
	for _, m := range sent {
		if m.Role == chat.System && turns == nil {
			texts = append(texts, m.Content)
			continue
		}
		if m.Role == chat.System {
			m.Role = chat.User
		}
		m.Thinking, m.Calls = nil, chat.WithoutExtra(m.Calls)
		turns = append(turns, m)
	}
	joined := strings.Join(slices.DeleteFunc(texts, func(s string) bool { return strings.TrimSpace(s) == "" }), "\n\n")
	if joined == "" {
		return turns, 0
	}
	return slices.Insert(turns, 0, chat.Message{Role: chat.System, Content: joined}), 1
}

// sampling are the fields that every dialect spells alike.
var sampling = []string{"temperature", "top_p"}

// paramsOf gives the agent's fields that the server's dialect has, and warns of the rest.
func (c *call) paramsOf(sent dialect.Request) dialect.Fields {
	model, from := c.session.model, c.out.dialect
	params := model.Accept(sent.Params, from)
	for _, name := range slices.Sorted(maps.Keys(sent.Params)) {
		value := sent.Params[name]
		if slices.Contains(sampling, name) {
			params[name] = value
		} else if len(dialect.Translate(dialect.Fields{name: value}, from, model.Dialect(), nil)) == 0 {
			c.session.failures.warn("the agent's " + text.Excerpt(name) + " is not translated, and was left out")
		}
	}
	return params
}

func (t *translated) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	return t.ask(ctx, &model{name: t.name}, func(ctx context.Context) (chat.Reply, error) {
		return t.session.forwarder.Asking(t.name).Reply(ctx, req)
	})
}

func (t *translated) passOn(d chat.Delta) (sent bool) {
	if d.Text == "" && d.Reasoning == "" {
		return false
	}
	t.out.begin(true)
	t.writer.Send(chat.Delta{Text: d.Text, Reasoning: d.Reasoning})
	t.out.flush()
	return true
}

func (*translated) given() provider.Response { return provider.Response{} }

func (t *translated) deliver(reply chat.Reply) {
	if reply.Finish == chat.Overflowed {
		// OpenAI's clients go by the code, and Anthropic's by the first words.
		const message = "prompt is too long: the request does not fit the model's context"
		t.out.fail(dialect.Error{Status: http.StatusBadRequest, Code: provider.OverflowCode, Message: message})
		return
	}
	reply.Thinking, reply.Calls = nil, chat.WithoutExtra(reply.Calls)
	t.out.begin(t.stream)
	t.writer.End(reply)
}

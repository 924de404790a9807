package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
)

// An answer is what one request gets.
type answer struct {
	server *server
	w      http.ResponseWriter
	writer dialect.Writer
	stream bool
	// sameDialect is set when the client speaks as the model's server does, and so can take its own fields.
	sameDialect bool
	// begun is set once the status has gone, after which an error can only be an event.
	begun bool
	// withheld is set once a delta has been held back, since all that follow it must be too.
	withheld bool
	// hidden adds up the turns that the harness kept to itself.
	hidden chat.Reply
}

func (s *server) newAnswer(w http.ResponseWriter, sent dialect.Request, d dialect.Dialect) *answer {
	sent.Model = s.arm.Name
	return &answer{
		server:      s,
		w:           w,
		writer:      d.NewWriter(w, sent, s.arm.Hash[:12]),
		stream:      sent.Stream,
		sameDialect: d == s.arm.Needs().Model.Dialect(),
	}
}

// give asks the model and sends its reply. It returns a problem only if nothing has been sent.
func (a *answer) give(ctx context.Context, req chat.Request) *problem {
	req.Log = a.log
	if a.stream {
		req.Hear = a.passOn
	}
	timed, cancel := limit.WithTimeout(ctx, a.server.timeout)
	defer cancel()
	reply, err := a.server.model.Reply(timed, req)
	if ctx.Err() != nil {
		return bad("the client went away")
	}
	p := a.server.problemOf(reply, err)
	if p != nil && p.Status >= http.StatusInternalServerError {
		a.server.notes.say(p.Message)
	}
	switch {
	case p == nil:
		addCounts(&reply, a.hidden)
		a.write(func() { a.writer.End(a.forClient(reply)) })
	case a.begun:
		a.write(func() { a.writer.Fail(p.Error) })
	default:
		return p
	}
	return nil
}

func (a *answer) log(aside chat.Aside) {
	switch {
	case aside.Turn != nil:
		addCounts(&a.hidden, *aside.Turn)
	case aside.Warning != "":
		a.server.notes.say(aside.Part + ": " + aside.Warning)
	case aside.Part == harness.Archive:
		if err := a.server.state.archive(aside.Text); err != nil {
			a.server.notes.say(err.Error())
		}
	}
}

func addCounts(sum *chat.Reply, more chat.Reply) {
	sum.Usage = sum.Usage.Plus(more.Usage)
	sum.Input += more.Input
	sum.Cached += more.Cached
	sum.Written += more.Written
	sum.WrittenForHour += more.WrittenForHour
	sum.Reasoned += more.Reasoned
}

// passOn sends a delta at once, unless it comes from a model that was not the one accepted.
func (a *answer) passOn(d chat.Delta) (sent bool) {
	a.withheld = a.withheld || a.server.modelChanged(d.Served)
	if !a.sameDialect {
		d.Block, d.Extra = nil, ""
	}
	empty := d.Text == "" && d.Reasoning == "" && d.Block == nil && d.Extra == ""
	if a.withheld || empty {
		return false
	}
	a.write(func() { a.writer.Send(d) })
	return true
}

// write sends the status before the first bytes. A client that stops reading is given up on.
func (a *answer) write(send func()) {
	if !a.begun && a.stream {
		a.w.Header().Set("Content-Type", "text/event-stream")
		a.w.Header().Set("Cache-Control", "no-cache")
		a.w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back
	} else if !a.begun {
		a.w.Header().Set("Content-Type", "application/json")
	}
	a.begun = true
	bePatient(a.w, clientPatience)
	send()
	if a.stream {
		_ = http.NewResponseController(a.w).Flush() // a client that has gone ends the request's context
	}
}

// forClient takes out what only the model's server can read, unless the client speaks its dialect and no key is in it.
func (a *answer) forClient(reply chat.Reply) chat.Reply {
	own := string(reply.Thinking)
	for _, c := range reply.Calls {
		own += c.Extra
	}
	if !a.sameDialect || a.server.keys.InJSON(own) {
		reply.Thinking, reply.Calls = nil, chat.WithoutExtra(reply.Calls)
	}
	return reply
}

// problemOf gives nil for a reply that may be sent.
func (s *server) problemOf(reply chat.Reply, err error) *problem {
	if passed, ok := errors.AsType[*provider.PassedOn](err); ok {
		return &problem{Error: passed.Refusal, wait: passed.Wait}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return newProblem(http.StatusGatewayTimeout, "timeout",
			fmt.Sprintf("the model gave no reply within the spec's timeout of %v", s.timeout))
	case err != nil:
		p := newProblem(http.StatusBadGateway, "upstream_error", s.withoutQuery(err.Error()))
		_, p.final = errors.AsType[*chat.Loss](err)
		return p
	case reply.Finish == chat.Overflowed:
		return newProblem(http.StatusBadRequest, provider.OverflowCode,
			"the request does not fit the model's context; send less")
	case s.modelChanged(reply.Served):
		p := newProblem(http.StatusBadGateway, "model_changed", fmt.Sprintf(
			"the arm was accepted on the model %s, and its server now answers as %s; "+
				"serve that model again, or put this one through a gate",
			text.Excerpt(s.served[0]), text.Excerpt(reply.Served)))
		p.final = true
		return p
	}
	return nil
}

// withoutQuery takes the endpoint's query out of a message, since a gateway may admit callers by it.
func (s *server) withoutQuery(message string) string {
	_, query, found := strings.Cut(s.arm.Needs().Model.Endpoint, "?")
	if !found {
		return message
	}
	return strings.ReplaceAll(message, "?"+query, "")
}

// modelChanged reports whether a reply names another model than those on which the arm was accepted.
func (s *server) modelChanged(name string) bool {
	return len(s.served) > 0 && name != "" && !slices.Contains(s.served, name)
}

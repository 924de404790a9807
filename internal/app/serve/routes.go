package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// A problem is an error as the API gives one.
type problem struct {
	status        int
	code, message string
}

type object = map[string]any

func send(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	p := s.admit(r)
	if p == nil {
		p = s.route(w, r)
	}
	if p == nil {
		return
	}
	kind := "invalid_request_error"
	if p.status >= http.StatusInternalServerError {
		kind = "server_error"
		s.say(p.message)
	}
	send(w, p.status, object{"error": object{"message": p.message, "type": kind, "code": p.code, "param": nil}})
}

func (s *server) route(w http.ResponseWriter, r *http.Request) *problem {
	model := object{
		"id":       s.Name,
		"object":   "model",
		"created":  s.began.Unix(),
		"owned_by": "masterwork",
		"root":     cmp.Or(s.Needs().Model.Name, s.Name),
	}
	switch r.Method + " " + strings.TrimPrefix(r.URL.Path, "/v1") {
	case "POST /chat/completions":
		return s.complete(w, r)
	case "GET /models":
		send(w, http.StatusOK, object{"object": "list", "data": []object{model}})
	case "GET /models/" + s.Name:
		send(w, http.StatusOK, model)
	default:
		return &problem{http.StatusNotFound, "not_found",
			"this server has POST /v1/chat/completions and GET /v1/models"}
	}
	return nil
}

func (s *server) complete(w http.ResponseWriter, r *http.Request) *problem {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(time.Minute)) // every connection of this server takes one
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit.Request))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return &problem{http.StatusRequestEntityTooLarge, "request_too_large",
			"a request may hold at most " + limit.Size(limit.Request)}
	}
	if err != nil {
		return bad("the body could not be read: %v", err)
	}
	_ = control.SetReadDeadline(time.Time{})
	c, p := parse(body)
	if p != nil {
		return p
	}
	req, p := s.request(c)
	if p != nil {
		return p
	}
	reply, p := s.reply(r.Context(), req)
	if p != nil {
		return p
	}
	if c.Stream {
		s.stream(w, reply, c.StreamOptions.Usage)
	} else {
		send(w, http.StatusOK, s.completion(reply))
	}
	return nil
}

// reply counts the turns that the harness kept to itself in the usage.
func (s *server) reply(ctx context.Context, req chat.Request) (chat.Reply, *problem) {
	var hidden chat.Reply
	req.Log = func(a chat.Aside) {
		switch {
		case a.Turn != nil:
			hidden.Usage = hidden.Usage.Plus(a.Turn.Usage)
			hidden.Input += a.Turn.Input
		case a.Warning != "":
			s.say(a.Part + ": " + a.Warning)
		case a.Part == harness.Archive:
			if err := s.state.archive(a.Text); err != nil {
				s.say(err.Error())
			}
		}
	}
	timed, cancel := limit.WithTimeout(ctx, s.timeout)
	defer cancel()
	reply, err := s.model.Reply(timed, req)
	reply.Usage = reply.Usage.Plus(hidden.Usage)
	reply.Input += hidden.Input
	modelChanged := len(s.served) > 0 && reply.Served != "" && !slices.Contains(s.served, reply.Served)
	switch {
	case ctx.Err() != nil:
		return reply, bad("the client went away")
	case errors.Is(err, context.DeadlineExceeded):
		return reply, &problem{http.StatusGatewayTimeout, "timeout",
			fmt.Sprintf("the model gave no reply within the spec's timeout of %v", s.timeout)}
	case err != nil:
		return reply, &problem{http.StatusBadGateway, "upstream_error", err.Error()}
	case reply.Finish == chat.Overflowed:
		return reply, &problem{http.StatusBadRequest, "context_length_exceeded",
			"the request does not fit the model's context; send less"}
	case modelChanged:
		return reply, &problem{http.StatusBadGateway, "model_changed", fmt.Sprintf(
			"the arm was accepted on the model %s, and its server now answers as %s; "+
				"serve that model again, or put this one through a gate",
			text.Excerpt(s.served[0]), text.Excerpt(reply.Served))}
	}
	return reply, nil
}

package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

var spent = regexp.MustCompile(`insufficient_quota|credit balance is too low|reached your specified .*usage limits`)

// A serverError is a response that holds an error in place of a reply.
type serverError struct {
	Message string
	Code    any
	// Generation is what the model wrote, where Groq could not parse that.
	Generation string `json:"failed_generation"`

	response response
	// status is the response's, or the one that an error inside a 200 gives.
	status int
	// body is the error's own part of the response.
	body string
	// tools is whether the request offered any.
	tools bool
}

// readError takes the body's error field as detail, if it has one.
func readError(resp response, detail json.RawMessage, tools bool) serverError {
	e := serverError{response: resp, status: resp.status, body: string(resp.body), tools: tools}
	if present(detail) {
		e.body = string(detail)
	}
	if json.Unmarshal(detail, &e) != nil {
		_ = json.Unmarshal(detail, &e.Message) // some send the message alone
	}
	if e.Message == "" {
		e.Message = string(resp.body)
	}
	if code, ok := e.Code.(float64); ok && e.status == http.StatusOK {
		e.status = int(code) // OpenRouter sends its errors with 200
	}
	return e
}

// sortError gives the reply that an error stands for if it is the arm's own doing, and otherwise a setback.
func (r remote) sortError(e serverError) (chat.Reply, *setback) {
	switch found := outcomeOfError(e); found {
	case badCall:
		return chat.Reply{Calls: []chat.Call{unparsedCall(e)}}, nil
	case answered:
		return chat.Reply{Text: e.Generation}, nil
	case doubtfulRedraw, freeRedraw:
		s := r.setbackOf(e)
		s.Free = found == freeRedraw
		return chat.Reply{}, s
	default:
		return chat.Reply{Finish: finishOf[found]}, nil
	}
}

// setbackOf says whether an error is worth another try or is sure to meet every cell, and what to do about it.
func (r remote) setbackOf(e serverError) *setback {
	resp, status := e.response, e.status
	s := &setback{after: retryAfter(resp.header)}
	s.Cause = fmt.Sprintf("%s answered %d: %s", r.url, resp.status, text.Head(r.keys.FromError(e.Message), 300))
	s.Kind = fmt.Sprintf("the server answered %d", resp.status)
	if resp.status == http.StatusOK {
		s.Kind += " with an error"
	}
	stop := func(way string) { s.Way, s.Fatal = way, true }

	overloaded := status == http.StatusTooManyRequests || status == statusOverloaded
	switch {
	case wayToTools(e.Message) != "":
		stop(wayToTools(e.Message))
		s.Misnamed = true
	case spent.MatchString(e.body), status == http.StatusPaymentRequired && s.after == 0:
		s.Cause += " (the quota is spent)"
		stop("add credit or wait for the quota")
	case status == http.StatusUnauthorized && r.KeyEnv == "":
		stop("put the key in an environment variable, and name that in the model's key_env")
	case status == http.StatusUnauthorized:
		stop("check the key in " + r.KeyEnv)
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		stop("check the model's name, and the endpoint, which usually ends in /v1")
		s.Misnamed = true
	case status >= 300 && status < 400:
		s.Cause += " (a redirect to " + text.Head(r.keys.FromError(resp.header.Get("Location")), 200) + ")"
		stop("redirects are not followed; write the final address as the endpoint")
		s.Misnamed = true
	case overloaded, status == http.StatusPaymentRequired, status >= 500 && s.after > 0:
		s.tries = triesBusy
		s.Way = "wait, or set the model's requests_per_minute"
		s.busy = overloaded || status == http.StatusServiceUnavailable
	case status < 300, status >= 500, status == http.StatusRequestTimeout, status == http.StatusConflict:
		s.tries = triesBroken
	case status == http.StatusForbidden:
		s.Way = "check the key, and what it is allowed to use"
	case r.namesParam(e.Message):
		stop("mend the model's name or params")
		if r.SpeaksChatCompletions() {
			s.Way += "; params: seed: null sends no seed"
		}
		s.Misnamed = true
	default:
		s.Way = "check the model's params"
	}
	switch resp.header.Get("X-Should-Retry") {
	case "false":
		s.tries = 1
	case "true":
		if !s.Fatal {
			s.tries = max(s.tries, triesBroken)
		}
	}
	return s
}

var blamesRequest = regexp.MustCompile(`(?i)unsupported|unrecognized|unknown|not supported` +
	`|invalid model|not a valid model|extra inputs are not permitted|is deprecated` +
	`|cannot both be specified|may only be set|must be greater than|maximum allowed number of output`)

// namesParam tells an error about what every request holds from one about a case.
func (r remote) namesParam(message string) bool {
	named := func(name string) bool { return strings.Contains(message, name) }
	params := slices.AppendSeq([]string{"seed", "model"}, maps.Keys(r.Params))
	return blamesRequest.MatchString(message) && slices.ContainsFunc(params, named)
}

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

const statusOverloaded = 529 // Anthropic's

var (
	overflow = regexp.MustCompile(`(?i)exceed_context_size|context_length_exceeded|maximum context length` +
		`|prompt is too long|exceeds the (available )?context|exceed context limit`)
	spent = regexp.MustCompile(`insufficient_quota|credit balance is too low|reached your specified .*usage limits`)
)

// refused sorts a server's error: the arm's own doing, worth another try, or
// sure to meet every cell. detail is the body's error field, if it has one;
// tools is whether the request offered any.
func (r remote) refused(resp response, detail json.RawMessage, tools bool) (chat.Reply, *setback) {
	var e struct {
		Message string
		Code    any
	}
	if json.Unmarshal(detail, &e) != nil {
		_ = json.Unmarshal(detail, &e.Message) // some send the message alone
	}
	if e.Message == "" {
		e.Message = string(resp.body)
	}
	status := resp.status
	if code, ok := e.Code.(float64); ok && status == http.StatusOK {
		status = int(code) // OpenRouter sends its errors with 200
	}
	// This goes first because it quotes the model, whose words could match anything below.
	if call, ok := unparsedCall(e.Message); ok && tools && status >= 500 {
		return chat.Reply{Calls: []chat.Call{call}}, nil
	}
	s := &setback{after: retryAfter(resp.header)}
	s.Cause = fmt.Sprintf("%s answered %d: %s", r.url, resp.status, text.Head(r.keys.FromError(e.Message), 300))
	stop := func(way string) { s.Way, s.Fatal = way, true }

	body := string(resp.body)
	if present(detail) {
		body = string(detail)
	}
	overloaded := status == http.StatusTooManyRequests || status == statusOverloaded
	switch {
	case wayToTools(e.Message) != "":
		stop(wayToTools(e.Message))
		s.Misnamed = true
	case spent.MatchString(body), status == http.StatusPaymentRequired && s.after == 0:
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
	case status < 500 && overflow.MatchString(body):
		return chat.Reply{Finish: chat.Overflowed}, nil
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
	return chat.Reply{}, s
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

package provider

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/text"
)

var spent = regexp.MustCompile(`insufficient_quota|credit balance is too low|reached your specified .*usage limits`)

// wrongKey is what Gemini says of one, with the status 400.
var wrongKey = regexp.MustCompile(`API key not valid|pass a valid API key|API key expired`)

// A serverError is a response that holds an error in place of a reply.
// Its Status is the response's, or the one that an error inside a 200 gives.
type serverError struct {
	dialect.Error
	response response
	// tools is whether the request offered any.
	tools bool
}

func readError(resp response, tools bool) serverError {
	return serverError{Error: dialect.ReadError(resp.status, resp.body), response: resp, tools: tools}
}

// refusesKey reports whether the error is about the key.
func (e serverError) refusesKey() bool {
	return e.Status == http.StatusUnauthorized || e.Status == http.StatusBadRequest && wrongKey.MatchString(e.Message)
}

// setbackOf says whether an error is worth another try or is sure to meet every cell, and what to do about it.
func (r remote) setbackOf(e serverError) *setback {
	resp, status := e.response, e.Status
	s := &setback{after: cmp.Or(retryAfter(resp.header), min(e.Wait, longestWait))}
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
	case refusesImages.MatchString(e.Message):
		stop("the scene has images, so name a model that can see; llama-server also needs its --mmproj file")
		s.Misnamed = true
	case spent.MatchString(e.Source), status == http.StatusPaymentRequired && s.after == 0:
		s.Cause += " (the quota is spent)"
		stop("add credit or wait for the quota")
	case e.refusesKey():
		stop(r.wayToKey())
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
		if r.passOn {
			// Clients are waiting, and one refusal should not queue them all.
			s.tries, s.busy = triesBroken, false
		}
	case status < 300, status >= 500, status == http.StatusRequestTimeout, status == http.StatusConflict:
		s.tries = triesBroken
	case status == http.StatusForbidden:
		s.Way = "check the key, and what it is allowed to use"
	case r.wayToParams(e.Message) != "":
		stop(r.wayToParams(e.Message))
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

func (r remote) wayToKey() string {
	variables := slices.Sorted(maps.Values(r.HeadersEnv))
	if r.KeyEnv != "" {
		variables = slices.Insert(variables, 0, r.KeyEnv)
	}
	if len(variables) == 0 {
		return "put the key in an environment variable, and give that variable's name in the model's key_env"
	}
	return "check the key in " + strings.Join(variables, " and ")
}

var (
	blamesRequest = regexp.MustCompile(`(?i)unsupported|unrecognized|unknown|not supported` +
		`|invalid model|not a valid model|extra inputs are not permitted|is deprecated` +
		`|cannot both be specified|may only be set|must be greater than|maximum allowed number of output`)
	namesSeed      = regexp.MustCompile(`\bseed\b`)
	wantsResponses = regexp.MustCompile(`v1/responses`)
	refusesStream  = regexp.MustCompile(`(?i)verified to stream|support .?stream|stream must be false` +
		`|stream(ing)?\b.{0,40}\b(not |un)supported`)
	refusesImages = regexp.MustCompile(`(?i)image( input|_url|s)? (is|are) (not|only) supported` +
		`|(not|doesn't) support (image|vision)|no endpoints found that support image|is not a multimodal model`)
	lacksEncryption = regexp.MustCompile(`not persisted when .?store`)
)

// wayToParams is the way out of an error about what every request holds. It is empty for an error about a case.
func (r remote) wayToParams(message string) string {
	blames := blamesRequest.MatchString(message)
	isCompletions := r.Dialect() == dialect.Completions
	named := func(name string) bool { return strings.Contains(message, name) }
	switch {
	case isCompletions && wantsResponses.MatchString(message):
		return `add api: "responses" to the model`
	case isCompletions && blames && namesSeed.MatchString(message):
		return "add params: seed: null to the model, which sends no seed"
	case lacksEncryption.MatchString(message):
		return `add params: include: ["reasoning.encrypted_content"] to the model`
	case r.Stream && refusesStream.MatchString(message):
		return "remove stream from the model"
	case blames && slices.ContainsFunc(slices.AppendSeq([]string{"model"}, maps.Keys(r.Params)), named):
		return "fix the model's name or params"
	}
	return ""
}

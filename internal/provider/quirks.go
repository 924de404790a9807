package provider

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/masterwork/masterwork/internal/dialect"
)

// quirks are the adjustments that one model's server has been found to need.
// Each is kept for all later requests, so that it costs one refusal and not one for each turn.
type quirks struct {
	name string
	say  func(string) // or nil

	mu      sync.RWMutex
	learned []dialect.Adjustment
}

func (q *quirks) learn(a dialect.Adjustment) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if hasAdjustment(q.learned, a) {
		return
	}
	q.learned = append(q.learned, a)
	if q.say != nil {
		q.say(q.name + ": the server " + a.Note)
	}
}

// adjust gives the request as the server needs it, and the notes that say how that is.
func (q *quirks) adjust(req dialect.Request) (_ dialect.Request, notes []string) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	for _, a := range q.learned {
		req = a.Apply(req)
		notes = append(notes, a.Note)
	}
	return req, notes
}

// adjustmentsFor looks only at errors that say that the request was refused. Any other may follow the model's work.
func (r remote) adjustmentsFor(req dialect.Request, e serverError) []dialect.Adjustment {
	status := e.response.status
	refused := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	var found []dialect.Adjustment
	// llama.cpp gives 500 for what its chat template, or an older build, cannot do.
	crashed := status == http.StatusInternalServerError
	if (refused || crashed) && !r.Stream && namesStream.MatchString(e.Message) {
		whole := askForWhole
		whole.Guess = !refusesStream.MatchString(e.Message)
		found = append(found, whole)
	}
	if !refused && (!crashed || !fromTemplate.MatchString(e.Message)) {
		return found
	}
	limits := r.Dialect().Facts().LimitParams
	for _, name := range limits {
		if r.sets(name) || !strings.Contains(e.Message, name) || !blamesRequest.MatchString(e.Message) {
			continue
		}
		for _, other := range limits {
			found = append(found, renameLimit(name, other))
		}
	}
	return append(found, dialect.Adjustments(r.Dialect(), req, e.Error)...)
}

var (
	fromTemplate = regexp.MustCompile(`roles must alternate`)
	// namesStream passes over stream_options, and a request that the error quotes.
	namesStream = regexp.MustCompile(`(?i)\bstream(ing)?\b($|[^"]|"[^:])`)
)

// These adjustments are for what a client of serve asks, beyond the spec.
var (
	askForWhole = dialect.Adjustment{
		Note: "does not stream, so each reply is passed on once it is whole",
		Apply: func(req dialect.Request) dialect.Request {
			req.Stream = false
			return req
		},
	}
	waitForWhole = dialect.Adjustment{
		Note: "streamed text that was not the reply, such as reasoning, so each reply is passed on once it is whole",
		Apply: func(req dialect.Request) dialect.Request {
			req.Hear = nil
			return req
		},
	}
)

// renameLimit is for a client's limit, since chat completions has two names for one and some servers take only one.
func renameLimit(refused, other string) dialect.Adjustment {
	return dialect.Adjustment{
		Note: "refuses " + refused + ", so a client's limit is sent as " + other,
		Apply: func(req dialect.Request) dialect.Request {
			if most, limited := req.Params[refused]; limited {
				req.Params = maps.Clone(req.Params)
				delete(req.Params, refused)
				req.Params[other] = most
			}
			return req
		},
	}
}

func hasAdjustment(list []dialect.Adjustment, a dialect.Adjustment) bool {
	return slices.ContainsFunc(list, func(b dialect.Adjustment) bool { return b.Note == a.Note })
}

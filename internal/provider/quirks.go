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

func (q *quirks) learn(adjustments ...dialect.Adjustment) {
	for _, a := range adjustments {
		q.mu.Lock()
		known := hasAdjustment(q.learned, a)
		if !known {
			q.learned = append(q.learned, a)
		}
		q.mu.Unlock()
		if !known && q.say != nil {
			q.say(q.name + ": the server " + a.Note)
		}
	}
}

func (q *quirks) adjust(req dialect.Request) dialect.Request {
	q.mu.RLock()
	defer q.mu.RUnlock()
	for _, a := range q.learned {
		req = a.Apply(req)
	}
	return req
}

// adjustmentsFor looks only at errors that say that the request was refused. Any other may follow the model's work.
func (r remote) adjustmentsFor(req dialect.Request, e serverError) []dialect.Adjustment {
	status := e.response.status
	// llama.cpp gives 500 when a chat template refuses a conversation.
	byTemplate := status == http.StatusInternalServerError && fromTemplate.MatchString(e.Message)
	if status != http.StatusBadRequest && status != http.StatusUnprocessableEntity && !byTemplate {
		return nil
	}
	found := dialect.Adjustments(r.Dialect(), req, e.Error)
	if !r.Stream && refusesStream.MatchString(e.Message) {
		found = append(found, askForWhole)
	}
	limits := r.Dialect().Facts().LimitParams
	for _, refused := range limits {
		if r.sets(refused) || !strings.Contains(e.Message, refused) || !blamesRequest.MatchString(e.Message) {
			continue
		}
		for _, other := range limits {
			found = append(found, renameLimit(refused, other))
		}
	}
	return found
}

var (
	fromTemplate  = regexp.MustCompile(`roles must alternate`)
	refusesStream = regexp.MustCompile(`(?i)verified to stream|support .?stream` +
		`|stream(ing)?\b.{0,40}\b(not |un)supported`)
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

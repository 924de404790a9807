package provider

import (
	"cmp"
	"time"

	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/text"
)

// OverflowCode is the code by which clients know that a request did not fit the context.
const OverflowCode = "context_length_exceeded"

// A PassedOn error is a server's 400 or 429 with the keys struck out, for a client to deal with.
// Only a pool with PassOn gives one.
type PassedOn struct {
	Refusal dialect.Error
	// Wait is how long the server asked its client to wait, or 0.
	Wait time.Duration
}

func (p *PassedOn) Error() string { return p.Refusal.Message }

func (r remote) passedOn(e serverError, found outcome) *PassedOn {
	struck := func(s string) string { return text.Prefix(r.keys.FromError(s), 4000) }
	refusal := dialect.Error{Status: e.Status, Message: struck(e.Message), Type: struck(e.Type), Param: struck(e.Param)}
	if code, isWord := e.Code.(string); isWord {
		refusal.Code = struck(code)
	}
	if found == overflowed {
		refusal.Code = OverflowCode
	}
	return &PassedOn{Refusal: refusal, Wait: cmp.Or(retryAfter(e.response.header), e.Wait)}
}

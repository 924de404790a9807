package comment

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

const (
	shortWait = time.Second
	// longestWait is also what GitHub asks for when a rate limit names no time.
	longestWait = time.Minute
)

// A setback is a failure that may pass with time.
type setback struct {
	error
	wait time.Duration
}

// refusal tells from an answer whether to try again, to skip the comment or to give up.
func (a api) refusal(address string, response *http.Response, message string) error {
	said := text.Head(withoutToken(response.Status+" "+message), 300)
	failure := a.failure(address, "answered "+said)
	status := response.StatusCode
	wait, limited := rateLimit(response, message)
	switch {
	case limited:
		return rateLimited(failure, wait)
	case status >= http.StatusInternalServerError:
		return &setback{failure, shortWait}
	case status == http.StatusUnauthorized:
		return fault.At(address, "answered %s", said).Hint("give a token that has not expired")
	case status == http.StatusForbidden, status == http.StatusNotFound: // GitHub hides what a token may not read
		return Skipped("the token cannot write to this pull request (" + said + ").\n" +
			"Give the job the permission pull-requests: write. A pull request from a fork gets a read-only token.")
	}
	return failure
}

// rateLimit says whether an answer is a rate limit, which may have the status of a missing permission, and how long.
func rateLimit(response *http.Response, message string) (wait time.Duration, limited bool) {
	tooMany := response.StatusCode == http.StatusTooManyRequests
	if !tooMany && response.StatusCode != http.StatusForbidden {
		return 0, false
	}
	wait, named := namedWait(response.Header)
	return wait, named || tooMany || strings.Contains(message, "rate limit")
}

// namedWait is how long a rate limit lasts, and whether the answer says so.
func namedWait(header http.Header) (wait time.Duration, named bool) {
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0)), true
	}
	return longestWait, false
}

// rateLimited makes a setback of a failure, unless the wait is too long.
func rateLimited(failure error, wait time.Duration) error {
	if wait > longestWait {
		return failure
	}
	return &setback{failure, wait}
}

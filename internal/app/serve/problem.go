package serve

import (
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/masterwork/masterwork/internal/dialect"
)

// A problem is an error for a client.
type problem struct {
	dialect.Error
	// wait is how long the model's server asked to be left alone, or 0.
	wait time.Duration
	// final tells the official clients not to try again, which would multiply the tries that were made here.
	final bool
}

func newProblem(status int, code, message string) *problem {
	return &problem{Error: dialect.Error{Status: status, Code: code, Message: message}}
}

func (p *problem) send(w http.ResponseWriter, d dialect.Dialect) {
	if p.wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(p.wait.Seconds()))))
		w.Header().Set("Retry-After-Ms", strconv.FormatInt(p.wait.Milliseconds(), 10))
	}
	if p.final {
		w.Header().Set("X-Should-Retry", "false")
	}
	send(w, p.Status, d.WriteError(p.Error))
}

type object = map[string]any

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["service"] = cmdService
	scriptCommands["unserved"] = cmdUnserved
}

// unserved FILE writes the address of a service that has stopped over $CLOSED in the file.
func cmdUnserved(ts *testscript.TestScript, _ bool, args []string) {
	listener := httptest.NewServer(http.NotFoundHandler())
	listener.Close()
	write(ts, args[0], strings.ReplaceAll(ts.ReadFile(args[0]), "$CLOSED", listener.URL))
}

// serviceKey is the token that the service wants at /locked.
const serviceKey = "tok-4f9a1c77d2e84b06"

// services holds each script's service.
var services sync.Map

// service FILE starts an agent that is a service, and writes its address over $SERVICE in the file.
// service alone prints the requests since they were last looked at.
func cmdService(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) == 0 {
		s, _ := services.Load(ts)
		fmt.Fprint(ts.Stdout(), s.(*service).drain())
		return
	}
	s := &service{tries: map[string]int{}}
	listener := httptest.NewServer(s)
	ts.Defer(listener.Close)
	services.Store(ts, s)
	write(ts, args[0], strings.ReplaceAll(ts.ReadFile(args[0]), "$SERVICE", listener.URL))
}

// A service solves the sum in a request's message. Its path names a fault, which the sum 3 + 7 meets.
type service struct {
	mu       sync.Mutex
	requests strings.Builder
	tries    map[string]int
}

func (s *service) drain() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.requests.Reset()
	clear(s.tries)
	return s.requests.String()
}

// note returns how often the same request has now come.
func (s *service) note(r *http.Request, body []byte) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	line := fmt.Sprintf("%s team=%s %s\n", r.URL.Path, r.Header.Get("X-Team"), body)
	s.requests.WriteString(line)
	s.tries[line]++
	return s.tries[line]
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	try := s.note(r, body)
	var asked struct{ Message, System string }
	_ = json.Unmarshal(body, &asked)
	answer, _ := solve(asked.System, asked.Message)
	send := func(status int, format string, args ...any) {
		w.WriteHeader(status)
		fmt.Fprintf(w, format, args...)
	}
	token := r.Header.Get("Authorization")
	fault := ""
	if strings.Contains(asked.Message, " 3 + 7") {
		fault = r.URL.Path
	}
	switch {
	case r.URL.Path == "/cht":
		send(http.StatusNotFound, `{"detail": "Not Found"}`)
	case r.URL.Path == "/moved":
		http.Redirect(w, r, "/chat", http.StatusTemporaryRedirect)
	case r.URL.Path == "/locked" && token != "Bearer "+serviceKey:
		send(http.StatusUnauthorized, `{"detail": "%s is not valid"}`, token)
	case asked.Message == "" && r.URL.Path == "/fragile":
		w.Header().Set("X-Should-Retry", "false")
		send(http.StatusInternalServerError, `KeyError`)
	case asked.Message == "", fault == "/picky":
		send(http.StatusUnprocessableEntity, `{"detail": "message will not do"}`)
	case fault == "/locked":
		send(http.StatusOK, `{"out": [{"text": "%s"}], "usage": 9, "steps": [{"content": "%[1]s"}]}`, token)
	case fault == "/busy" && try == 1:
		w.Header().Set("Retry-After", "0.01")
		send(http.StatusTooManyRequests, `slow down`)
	case fault == "/mute" && try == 1, fault == "/silent":
		send(http.StatusOK, `{"out": []}`)
	case fault == "/sorry" && try == 1:
		send(http.StatusOK, `{"out": [{"text": ""}], "usage": 9, "steps": [], "error": "upstream fell over"}`)
	case fault == "/long":
		send(http.StatusBadRequest, `{"error": {"code": "context_length_exceeded"}}`)
	default:
		send(http.StatusOK, `{"out": [{"text": %q}], "error": null, "usage": {"input_tokens": 1000, "output_tokens": 100},
			"steps": [{"type": "tool_call", "tool": "add", "content": {}}, {"type": "tool_result", "content": "4"}]}`, answer)
	}
}

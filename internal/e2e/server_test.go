package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	sumPattern   = regexp.MustCompile(`(\d+) \+ (\d+)`)
	rightPattern = regexp.MustCompile(`right=(\d+)`)
)

// solve answers a sum. Under the system text right=N it is right on N of every
// hundred values of a, spread evenly, and a larger N is right on all of those.
func solve(system, question string) (answer string, right bool) {
	sum := sumPattern.FindStringSubmatch(question)
	if sum == nil {
		return "", false
	}
	a, _ := strconv.Atoi(sum[1])
	b, _ := strconv.Atoi(sum[2])
	share := 50
	if m := rightPattern.FindStringSubmatch(system); m != nil {
		share, _ = strconv.Atoi(m[1])
	}
	if right = a*37%100 < share; !right {
		b++
	}
	return fmt.Sprint("It is ", a+b), right
}

type request struct {
	Model    string
	Seed     int
	Messages []struct{ Role, Content string }
	Tools    []json.RawMessage
}

func (r request) system() string {
	if r.Messages[0].Role == "system" {
		return r.Messages[0].Content
	}
	return ""
}

func (r request) question() string { return r.Messages[len(r.Messages)-1].Content }

func reply(w http.ResponseWriter, model string, content any, finish string, tokens int) {
	_ = json.NewEncoder(w).Encode(map[string]any{
		"model":   model,
		"choices": []any{map[string]any{"message": map[string]any{"content": content}, "finish_reason": finish}},
		"usage":   map[string]int{"prompt_tokens": tokens, "completion_tokens": 4},
	})
}

// A server is a chat completions endpoint whose faults a test switches on.
type server struct {
	mu     sync.Mutex
	mode   string
	after  int // calls that are answered before the mode applies
	bodies []string
	tries  map[string]int
	faults faults
}

func (s *server) set(mode string, after int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mode, s.after, s.tries = mode, after, map[string]int{}
}

// drain returns the requests since it was last called.
func (s *server) drain() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	bodies := s.bodies
	s.bodies = nil
	return bodies
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if s.meetsFault(w, r, body) {
		return
	}
	if r.URL.Path == "/v1/talk" {
		s.talkAsService(w, body)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.URL.Path == "/props" && s.mode == "props" {
		fmt.Fprint(w, `{"chat_template_caps": {"supports_tools": false}}`)
		return
	}
	if owner, found := strings.CutPrefix(s.mode, "one-model-of-"); found && r.URL.Path == "/v1/models" {
		fmt.Fprintf(w, `{"data": [{"id": "weights.gguf", "owned_by": %q}]}`, owner)
		return
	}
	var req request
	if json.Unmarshal(body, &req) != nil || r.URL.Path != "/v1/chat/completions" {
		http.Error(w, `{"error":{"message":"no such route"}}`, http.StatusNotFound)
		return
	}
	s.bodies = append(s.bodies, string(body))
	mode := s.mode
	if s.after > 0 {
		mode, s.after = "", s.after-1
	}
	if role, plays := talkers[req.Model]; plays {
		role(w, req, mode)
		return
	}
	if strings.Contains(req.question(), `"label"`) {
		adjudge(w, req, mode)
		return
	}
	answer, right := solve(req.system(), req.question())
	if req.Model == "weak" {
		answer, right = solve("right=20", req.question())
	}
	if answer == "" {
		// A ceremony's piece is this text too.
		answer = fmt.Sprintf("I work with care (right=90), on turn %d of seed %d.", len(req.Messages), req.Seed)
	}
	candidate, tokens := strings.Contains(req.system(), "right=9"), 10+len(req.system())
	refuse := func(status int, detail string) {
		w.Header().Set("Retry-After", "0.01")
		http.Error(w, `{"error":`+detail+`}`, status)
	}
	switch {
	case mode == "500-when-wrong" && !right && strings.Contains(req.system(), "flaky"), mode == "500":
		refuse(http.StatusInternalServerError, `{"message":"boom"}`)
	case req.Model == "typo":
		refuse(http.StatusNotFound, `{"message":"no such model"}`)
	case req.Tools != nil && mode == "no-tools":
		refuse(http.StatusBadRequest, `{"message":"m does not support tools"}`)
	case req.Tools != nil && mode == "":
		work(w, req, answer)
	case mode == "429-twice" && s.tries[string(body)] < 2:
		s.tries[string(body)]++
		refuse(http.StatusTooManyRequests, `{"message":"slow down"}`)
	case mode == "quota":
		refuse(http.StatusTooManyRequests, `{"message":"pay up","type":"insufficient_quota"}`)
	case mode == "401":
		refuse(http.StatusUnauthorized, fmt.Sprintf(`{"message":"bad key: %s"}`, r.Header.Get("Authorization")))
	case mode == "overflow" && candidate:
		refuse(http.StatusBadRequest, `{"message":"too long","type":"exceed_context_size_error"}`)
	case req.Model == "caching":
		replyFromCache(w, req, body, answer)
	case mode == "null-length" && candidate && !right:
		reply(w, "m", nil, "length", tokens)
	case mode == "cut":
		reply(w, "m", answer, "length", tokens)
	case mode == "empty":
		reply(w, "m", " ", "stop", tokens)
	case mode == "error-text" && candidate:
		reply(w, "m", "Error: upstream unavailable", "stop", tokens)
	case mode == "in-words" && candidate:
		reply(w, "m", "It is several, said seed "+strings.Repeat("i", req.Seed%7), "stop", tokens)
	case mode == "echo":
		reply(w, "m", req.question()+r.Header.Get("Authorization"), "stop", tokens)
	case mode == "reworded":
		reply(w, "m", answer+" Truly.", "stop", tokens)
	case mode == "swapped":
		reply(w, "other", answer, "stop", tokens)
	default:
		reply(w, "m", answer, "stop", tokens)
	}
}

// work plays a world. A task gets two calls at once, one of them malformed, and
// after their results it leaves.
func work(w http.ResponseWriter, req request, answer string) {
	call := func(id, name, arguments string) any {
		return map[string]any{"id": id, "type": "function", "function": map[string]string{"name": name, "arguments": arguments}}
	}
	calls := []any{call("a", "note", fmt.Sprintf(`{"text": %q}`, answer)), call("b", "note", `{"text":`)}
	if req.Messages[len(req.Messages)-1].Role == "tool" {
		calls = []any{call("c", "leave", "")}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"model":   "m",
		"choices": []any{map[string]any{"message": map[string]any{"tool_calls": calls}, "finish_reason": "tool_calls"}},
		"usage":   map[string]int{"prompt_tokens": 10, "completion_tokens": 5},
	})
}

// adjudge says whether the sum that it is shown is right.
func adjudge(w http.ResponseWriter, req request, mode string) {
	answer, _ := solve("right=100", req.question())
	label, served := "no", "m"
	if strings.Contains(req.question(), answer+"\n") || mode == "judge-lenient" {
		label = "yes"
	}
	if strings.HasPrefix(req.Model, "judge") {
		served = req.Model
	}
	if mode == "judge-swapping" && req.Seed%2 == 0 {
		served = "small-judge"
	}
	if answer = fmt.Sprintf(`{"reason": "I added them up.", "label": %q}`, label); label == "no" && mode == "judge-prose-when-wrong" || mode == "judge-mute" {
		answer = "I would say no, and not yes."
	}
	reply(w, served, answer, "stop", 10)
}

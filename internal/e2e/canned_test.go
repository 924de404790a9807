package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["canned"] = cmdCanned
	programs["copies"] = copies
}

// copies is a benchmark whose results are those in a file.
func copies() {
	results, err := os.ReadFile(os.Args[1])
	if err != nil || os.WriteFile(os.Args[2], results, 0o666) != nil {
		die("cannot copy")
	}
}

// canned FILE SPEC starts a server that answers as the file says, and puts its address for $CANNED in the spec.
//
// The file is read for each request. Its lines are "WORD... => HOW TEXT", and the first whose words are all
// in the request answers it.
// HOW is a finish reason, an HTTP status, or "uncounted" for a reply without usage.
// With "stop/NAME" it answers as that model, and not as the one that was asked for.
func cmdCanned(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answers, _ := os.ReadFile(path)
		var req request
		if json.Unmarshal(body, &req) == nil {
			for line := range strings.Lines(string(answers)) {
				words, answer, _ := strings.Cut(line, "=>")
				absent := func(word string) bool { return !strings.Contains(string(body), word) }
				if !slices.ContainsFunc(strings.Fields(words), absent) {
					answerCanned(w, req.Model, strings.TrimSpace(answer))
					return
				}
			}
		}
		http.NotFound(w, r)
	}))
	ts.Defer(listener.Close)
	cmdReplace(ts, false, []string{args[1], "$CANNED", listener.URL + "/v1"})
}

func answerCanned(w http.ResponseWriter, model, answer string) {
	how, words, _ := strings.Cut(answer, " ")
	how, served, _ := strings.Cut(how, "/")
	model = cmp.Or(served, model)
	status, err := strconv.Atoi(how)
	switch {
	case err == nil:
		http.Error(w, words, status)
	case how == "uncounted":
		fmt.Fprintf(w, `{"model": %q, "choices": [{"message": {"content": %q}, "finish_reason": "stop"}]}`, model, words)
	default:
		reply(w, model, words, how, 10)
	}
}

package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["answerwith"] = cmdAnswerWith }

// cmdAnswerWith starts a server whose every reply is a file's text.
// In the spec, its address takes the place of the file's name.
//
//	answerwith FILE SPEC
func cmdAnswerWith(ts *testscript.TestScript, _ bool, args []string) {
	file, spec := args[0], args[1]
	said := ts.ReadFile(file)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		_ = json.NewDecoder(r.Body).Decode(&req) // what is no request for a reply names no model
		reply(w, req.Model, said, "stop", 10)
	}))
	ts.Defer(listener.Close)
	ts.Check(os.WriteFile(ts.MkAbs(spec), []byte(strings.ReplaceAll(ts.ReadFile(spec), file, listener.URL+"/v1")), 0o666))
}

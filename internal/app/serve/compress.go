package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
)

// An account says what compressing one request came to.
type account struct {
	// API is the dialect of the request that would be sent.
	API    string      `json:"api"`
	Tokens beforeAfter `json:"tokens"`
	// Values are the critical ones.
	Values   beforeAfter `json:"values"`
	Warnings []string    `json:"warnings"`
}

type beforeAfter struct {
	Whole int `json:"whole"`
	Sent  int `json:"sent"`
}

func (a *account) log(aside chat.Aside) {
	if k := aside.Kept; k != nil {
		a.Tokens = beforeAfter{k.Whole, k.Sent}
		a.Values = beforeAfter{k.Values, k.Exact}
	}
	if aside.Warning != "" {
		a.Warnings = append(a.Warnings, aside.Part+": "+aside.Warning)
	}
}

// with puts a request beside the account. An encoder would be free to change its bytes.
func (a *account) with(request []byte) string {
	fields, _ := json.Marshal(a) // it is made of strings and numbers
	return fmt.Sprintf(`%s,"request":%s}`, fields[:len(fields)-1], request)
}

func (s *server) answerCompress(w http.ResponseWriter, r *http.Request, d dialect.Dialect, body []byte) *problem {
	result, p := s.compress(r.Context(), body, d)
	if p != nil {
		return p
	}
	w.Header().Set("Content-Type", "application/json")
	bePatient(w, clientPatience)
	_, _ = fmt.Fprintln(w, result) // the client has gone
	return nil
}

// compress gives, as JSON, what the model would be sent for a client's request. It changes nothing.
// usual is the dialect of a request that does not show its own.
func (s *server) compress(ctx context.Context, body []byte, usual dialect.Dialect) (result string, p *problem) {
	if s.asker.kind.Harness().Compress == nil {
		return "", s.lacks("compress", "compress: budget: 8000")
	}
	from, p := dialectIn(body, usual)
	if p != nil {
		return "", p
	}
	sent, err := from.ReadRequest(body)
	if err != nil {
		return "", bad(`%v (it was read with "api": %q; give api to name another dialect)`, err, apiOf(from))
	}
	delete(sent.Params, "api")
	req, p := s.asker.request(sent, from)
	if p != nil {
		return "", p
	}
	model := s.arm.Needs().Model
	told := &account{API: apiOf(model.Dialect()), Warnings: []string{}}
	req.Log = told.log
	timed, cancel := limit.WithTimeout(ctx, s.timeout)
	defer cancel()
	req, err = harness.Preview(timed, s.model, req)
	var request []byte
	if err == nil {
		request, err = provider.Spell(model, s.bare, req)
	}
	if err != nil {
		return "", newProblem(http.StatusInternalServerError, "server_error", s.keys.FromError(err.Error()))
	}
	if s.keys.InJSON(string(request)) {
		told.Warnings = append(told.Warnings, "the request holds a key, for which "+provider.Struck+" stands here")
	}
	result = s.keys.FromReply(told.with(request))
	if s.keys.InJSON(result) {
		return "", bad("the request holds a key in a spelling that cannot be struck; take it out of the conversation")
	}
	return result, nil
}

// lacks is the answer to a client that asks for a part which the arm does not have.
func (s *server) lacks(part, setting string) *problem {
	return newProblem(http.StatusNotFound, "not_found", fmt.Sprintf(
		"the arm %s has no %s; serve one that has, as with harness: %s", s.arm.Name, part, setting))
}

// dialectIn goes by a request's api, or else by a field that only one dialect has.
func dialectIn(body []byte, usual dialect.Dialect) (dialect.Dialect, *problem) {
	var fields struct{ API, Input, System json.RawMessage }
	_ = json.Unmarshal(body, &fields) // the dialect's reader says what is wrong with it
	switch {
	case dialect.Present(fields.API):
		return dialectNamed(fields.API)
	case dialect.Present(fields.Input):
		return dialect.Responses, nil
	case dialect.Present(fields.System):
		return dialect.Messages, nil
	}
	return usual, nil
}

func dialectNamed(api json.RawMessage) (dialect.Dialect, *problem) {
	var name string
	_ = json.Unmarshal(api, &name) // anything but a string names none
	for _, d := range dialect.All {
		if name == apiOf(d) {
			return d, nil
		}
	}
	return nil, bad(`api cannot be %s; write "openai", "responses" or "anthropic"`, text.Head(string(api), 40))
}

// apiOf names a dialect as a spec does.
func apiOf(d dialect.Dialect) string { return cmp.Or(d.Facts().API, "openai") }

package strict

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

const statusOverloaded = 529

var messagesKinds = map[int]string{
	http.StatusBadRequest:      "invalid_request_error",
	http.StatusUnauthorized:    "authentication_error",
	http.StatusForbidden:       "permission_error",
	http.StatusNotFound:        "not_found_error",
	http.StatusTooManyRequests: "rate_limit_error",
	statusOverloaded:           "overloaded_error",
}

var geminiKinds = map[int]string{
	http.StatusBadRequest:         "INVALID_ARGUMENT",
	http.StatusUnauthorized:       "UNAUTHENTICATED",
	http.StatusForbidden:          "PERMISSION_DENIED",
	http.StatusNotFound:           "NOT_FOUND",
	http.StatusTooManyRequests:    "RESOURCE_EXHAUSTED",
	http.StatusServiceUnavailable: "UNAVAILABLE",
}

func (v Vendor) errorBody(e Error) any {
	switch {
	case v == Gemini:
		return []object{{"error": geminiError(e)}}
	case v == Messages:
		kind := cmp.Or(e.Kind, messagesKinds[e.Status], "api_error")
		return object{"type": "error", "error": object{"type": kind, "message": e.Message}, "request_id": "req_1"}
	case v == Mistral && e.Status != 0:
		body := openAIError(e)
		body["object"] = "error"
		if e.detail != nil {
			body["message"] = object{"detail": []object{e.detail}}
		}
		return body
	}
	return object{"error": openAIError(e)}
}

func openAIError(e Error) object {
	kind := "invalid_request_error"
	switch {
	case e.Status == http.StatusTooManyRequests:
		kind = "rate_limit_error"
	case e.Status == 0 || e.Status >= http.StatusInternalServerError:
		kind = "server_error"
	}
	return object{"message": e.Message, "type": cmp.Or(e.Kind, kind), "param": orNull(e.param), "code": orNull(e.code)}
}

func geminiError(e Error) object {
	body := object{
		"code":    cmp.Or(e.Status, http.StatusInternalServerError),
		"message": e.Message,
		"status":  cmp.Or(e.Kind, geminiKinds[e.Status], "INTERNAL"),
	}
	if e.Wait > 0 {
		delay := fmt.Sprintf("%gs", e.Wait.Seconds())
		body["details"] = []object{{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}}
	}
	return body
}

// misshapen words a flaw as the vendor does.
func (v Vendor) misshapen(f *flaw) Error {
	e := Error{Status: http.StatusBadRequest}
	switch v {
	case Mistral:
		kind, says := f.asPydantic()
		e.Status = http.StatusUnprocessableEntity
		e.Message = f.at.dotted() + ": " + says
		e.detail = object{"type": kind, "loc": append(path{"body"}, f.at...), "msg": says, "input": f.value}
	case Messages:
		_, says := f.asPydantic()
		e.Message = f.at.dotted() + ": " + says
	case Gemini:
		e.Message = f.asGoogle()
	default:
		e.param = f.at.indexed()
		e.code, e.Message = f.asOpenAI()
	}
	return e
}

// asPydantic uses the words of the library that Anthropic and Mistral both check requests with.
func (f *flaw) asPydantic() (kind, says string) {
	switch f.kind {
	case unknown:
		return "extra_forbidden", "Extra inputs are not permitted"
	case missing:
		return "missing", "Field required"
	}
	return "value_error", "Input should be " + f.want
}

func (f *flaw) asOpenAI() (code, says string) {
	switch f.kind {
	case unknown:
		return "unknown_parameter", fmt.Sprintf("Unknown parameter: '%s'.", f.at.indexed())
	case missing:
		return "missing_required_parameter", fmt.Sprintf("Missing required parameter: '%s'.", f.at.indexed())
	}
	return "invalid_value", fmt.Sprintf("Invalid value for '%s': expected %s.", f.at.indexed(), f.want)
}

func (f *flaw) asGoogle() string {
	if f.kind != unknown {
		_, says := f.asOpenAI()
		return says
	}
	last := len(f.at) - 1
	place := ""
	if last > 0 {
		place = " at '" + f.at[:last].indexed() + "'"
	}
	return fmt.Sprintf("Invalid JSON payload received. Unknown name %q%s: Cannot find field.", f.at[last], place)
}

// A path leads into a request, by names and indexes.
type path []any

func (p path) to(steps ...any) path { return append(p[:len(p):len(p)], steps...) }

func (p path) dotted() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

func (p path) indexed() string {
	var b strings.Builder
	for _, step := range p {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&b, "[%d]", index)
		} else {
			fmt.Fprintf(&b, ".%s", step)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

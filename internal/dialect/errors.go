package dialect

import (
	"encoding/json"
	"net/http"
	"time"
)

// An Error is what a server sends in place of a reply.
type Error struct {
	Status  int
	Message string
	// Type, Code and Param are as the server gave them, if it did. A code is a word or a number.
	Type, Param string
	Code        any
	// Generation is what the model wrote, where Groq could not parse that.
	Generation string
	// Wait is how long the body asks the client to wait, as Gemini's does, or 0.
	Wait time.Duration
	// Source is the error's own part of the body.
	Source string
}

// ReadError reads an error in any dialect, since gateways mix them.
func ReadError(status int, body []byte) Error {
	source := errorIn(body)
	fields := fieldsOf(source)
	e := Error{
		Status:     status,
		Message:    stringOf(fields["message"]),
		Type:       stringOf(fields["type"]),
		Param:      stringOf(fields["param"]),
		Generation: stringOf(fields["failed_generation"]),
		Wait:       retryDelay(fields["details"]),
		Source:     string(source),
	}
	_ = json.Unmarshal(fields["code"], &e.Code) // many have none
	if e.Message == "" {
		e.Message = stringOf(source) // some send the message alone
	}
	if e.Message == "" {
		e.Message = string(body)
	}
	if code, ok := e.Code.(float64); ok && status == http.StatusOK {
		e.Status = int(code) // OpenRouter sends its errors with 200
	}
	return e
}

// errorIn gives the part of a body that is the error, or else the whole body.
func errorIn(body []byte) json.RawMessage {
	holder := json.RawMessage(body)
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		holder = list[0] // Gemini's comes in a list
	}
	fields := fieldsOf(holder)
	var choices []Fields
	if json.Unmarshal(fields["choices"], &choices) == nil && len(choices) > 0 && Present(choices[0]["error"]) {
		return choices[0]["error"]
	}
	if Present(fields["error"]) {
		return fields["error"]
	}
	return body
}

func retryDelay(details json.RawMessage) time.Duration {
	var list []Fields
	_ = json.Unmarshal(details, &list) // only Google's errors have such a list
	for _, detail := range list {
		if wait, err := time.ParseDuration(stringOf(detail["retryDelay"])); err == nil && wait > 0 {
			return wait
		}
	}
	return 0
}

// openAIError is an error as chat completions and Responses write one.
func openAIError(e Error) object {
	kind := "invalid_request_error"
	switch {
	case e.Type != "":
		kind = e.Type
	case e.Status == http.StatusTooManyRequests:
		kind = "rate_limit_error"
	case e.Status >= http.StatusInternalServerError:
		kind = "server_error"
	}
	spelt := object{"message": e.Message, "type": kind, "code": e.Code, "param": nil}
	if e.Param != "" {
		spelt["param"] = e.Param
	}
	return spelt
}

package strict

import "net/http"

// A Vendor is an API, with one server's habits.
type Vendor string

// The first three speak chat completions.
const (
	Chat      Vendor = "chat" // OpenAI's, with the reasoning_content that others add
	Gemini    Vendor = "gemini"
	Mistral   Vendor = "mistral"
	Responses Vendor = "responses"
	Messages  Vendor = "messages"
)

// Vendors lists them all.
var Vendors = []Vendor{Chat, Gemini, Mistral, Responses, Messages}

// A dialect reads one API's requests and writes its replies.
type dialect struct {
	api, route string
	shape      func(*hearing) shape
	// hear is given only a request that has the shape.
	hear   func(h *hearing, request object)
	whole  func(reply) object
	stream func(r reply, send func(event string))
}

func (v Vendor) dialect() dialect {
	switch v {
	case Responses:
		return dialect{"responses", "/responses", responsesShape, hearResponses, wholeResponse, streamResponse}
	case Messages:
		return dialect{"anthropic", "/messages", messagesShape, hearMessages, wholeMessage, streamMessage}
	}
	return dialect{"openai", "/chat/completions", chatShape, hearChat, wholeCompletion, streamCompletion}
}

// API is the vendor's dialect, as a spec's api names it.
func (v Vendor) API() string { return v.dialect().api }

// Route is what follows /v1 in the path of a request.
func (v Vendor) Route() string { return v.dialect().route }

// Overflow is how the vendor says that a request does not fit the context.
func (v Vendor) Overflow() Answer {
	e := &Error{Status: http.StatusBadRequest}
	switch v {
	case Chat:
		e.code = "context_length_exceeded"
		e.Message = "This model's maximum context length is 8192 tokens. " +
			"However, your messages resulted in 9000 tokens."
	case Gemini:
		e.Message = "The input token count (9000) exceeds the maximum number of tokens allowed (8192)."
	case Mistral:
		e.Message = "Prompt contains 9000 tokens and 0 draft tokens, " +
			"too large for model with 8192 maximum context length"
	case Responses:
		e.code = "context_length_exceeded"
		e.Message = "Your input exceeds the context window of this model. Please adjust your input and try again."
	case Messages:
		e.Message = "prompt is too long: 210000 tokens > 200000 maximum"
	}
	return Answer{Error: e}
}

// Overload is how the vendor says that it is too busy. It names no wait.
func (v Vendor) Overload() Answer {
	if v == Messages {
		return Answer{Error: &Error{Status: statusOverloaded, Message: "Overloaded"}}
	}
	return Answer{Error: &Error{Status: http.StatusServiceUnavailable, Message: "The model is overloaded."}}
}

// Spent is how Messages says that an account has no credit. All the others are given OpenAI's way.
func (v Vendor) Spent() Answer {
	if v == Messages {
		message := "Your credit balance is too low to access the Anthropic API."
		return Answer{Error: &Error{Status: http.StatusBadRequest, Message: message}}
	}
	message := "You exceeded your current quota, please check your plan and billing details."
	return Answer{Error: &Error{Status: http.StatusTooManyRequests, Kind: "insufficient_quota", Message: message}}
}

func (v Vendor) wrongKey() Error {
	switch v {
	case Gemini:
		return Error{Status: http.StatusBadRequest, Message: "API key not valid. Please pass a valid API key."}
	case Messages:
		return Error{Status: http.StatusUnauthorized, Message: "invalid x-api-key"}
	}
	return Error{Status: http.StatusUnauthorized, Message: "Incorrect API key provided.", code: "invalid_api_key"}
}

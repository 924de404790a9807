package strict

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// A hearing is the reading of one request. It keeps the first reason to refuse it, as servers do.
type hearing struct {
	Request
	server  *Server
	refusal *Error

	toolsDigest string
	called      []string // the ids of all calls
	unanswered  []string
	dropped     []object
	wantsUsage  bool
}

func (s *Server) newHearing(header http.Header) *hearing {
	return &hearing{Request: Request{Header: header}, server: s}
}

func (h *hearing) read(body []byte) {
	var request object
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if !json.Valid(body) || decoder.Decode(&request) != nil {
		h.refuse("We could not parse the JSON body of your request.")
		return
	}
	dialect := h.server.Vendor.dialect()
	if f := dialect.shape(h)(request, nil); f != nil {
		h.refuseWith(h.server.Vendor.misshapen(f))
		return
	}
	h.Stream = request["stream"] == true
	h.toolsDigest = digest(encode(request["tools"]))
	if request["stream_options"] != nil && !h.Stream {
		h.refuse("The 'stream_options' parameter is only allowed when 'stream' is enabled.")
	}
	if request["tool_choice"] != nil && len(asObjects(request["tools"])) == 0 {
		h.refuse("Invalid value for 'tool_choice': 'tool_choice' is only allowed when 'tools' are specified.")
	}
	dialect.hear(h, request)
	h.settle()
}

func (h *hearing) refuse(format string, args ...any) {
	h.refuseWith(Error{Status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)})
}

func (h *hearing) refuseWith(e Error) {
	if h.refusal == nil {
		h.refusal, h.Refusal = &e, e.Message
	}
}

// novel adds a made-up field to those of an object, if this server sends such fields.
func (h *hearing) novel(name string, known fields) fields {
	if !h.server.Novel {
		return known
	}
	return known.with(fields{name: unread})
}

// prefix stands for the tools and all that has been heard so far.
func (h *hearing) prefix() string { return digest(h.toolsDigest, digest(h.Lines...)) }

func (h *hearing) say(role, text string) {
	if role == "developer" {
		role = "system"
	}
	if text != "" {
		h.Lines = append(h.Lines, role+": "+text)
	}
}

func (h *hearing) think(thought string) {
	if thought != "" {
		h.Lines = append(h.Lines, "thought "+thought)
	}
}

var (
	plainName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	dataURL   = regexp.MustCompile(`^data:image/(?:jpeg|png|gif|webp);base64,`)
	link      = regexp.MustCompile(`^https?://\S+$`)

	aName = satisfying("a string that matches "+plainName.String(), func(value any) bool {
		return plainName.MatchString(asText(value))
	})
	aToolSchema = satisfying(`a JSON Schema of 'type: "object"'`, func(value any) bool {
		return asObject(value)["type"] == "object"
	})
	someArguments = satisfying("a string that holds a JSON object", func(value any) bool {
		var arguments object
		return json.Unmarshal([]byte(asText(value)), &arguments) == nil && arguments != nil
	})
	aLink = satisfying("a link", func(value any) bool { return link.MatchString(asText(value)) })

	someBase64 = satisfying("valid base64", func(value any) bool { return isBase64(asText(value)) })
	anImageURL = satisfying("a link, or a base64 data URL of an image", func(value any) bool {
		url := asText(value)
		head := dataURL.FindString(url)
		return link.MatchString(url) || head != "" && isBase64(url[len(head):])
	})
)

func isBase64(text string) bool {
	data, err := base64.StdEncoding.DecodeString(text)
	return err == nil && len(data) > 0
}

func (h *hearing) image(url string) { h.Lines = append(h.Lines, "image "+url) }

func (h *hearing) tool(name string) {
	if slices.Contains(h.Tools, name) {
		h.refuse("tools: Tool names must be unique.")
	}
	h.Tools = append(h.Tools, name)
}

func (h *hearing) call(id, name, arguments string) {
	if slices.Contains(h.called, id) {
		h.refuse("The ids of calls must be unique, but %s is used twice.", id)
	}
	h.called = append(h.called, id)
	h.unanswered = append(h.unanswered, id)
	h.Lines = append(h.Lines, "call "+id+" "+name+" "+arguments)
}

func (h *hearing) result(id, text string) {
	h.Lines = append(h.Lines, strings.TrimSpace("result "+id+" "+text))
	if i := slices.Index(h.unanswered, id); i >= 0 {
		h.unanswered = slices.Delete(h.unanswered, i, i+1)
		return
	}
	switch h.server.Vendor {
	case Responses:
		h.refuse("No tool call found for function call output with call_id %s.", id)
	case Messages:
		h.refuse("unexpected `tool_use_id` found in `tool_result` blocks: %s.", id)
	default:
		h.refuse("Invalid parameter: 'tool_call_id' of '%s' not found in 'tool_calls' of previous message.", id)
	}
}

// settle is called wherever each call so far must have had its result.
func (h *hearing) settle() {
	if len(h.unanswered) == 0 {
		return
	}
	id := h.unanswered[0]
	switch h.server.Vendor {
	case Responses:
		h.refuse("No tool output found for function call %s.", id)
	case Messages:
		h.refuse("`tool_use` ids were found without `tool_result` blocks immediately after: %s.", id)
	default:
		h.refuse("An assistant message with 'tool_calls' must be followed by tool messages responding to each "+
			"'tool_call_id'. The following tool_call_ids did not have response messages: %s", id)
	}
}

package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Fields are a JSON object whose values are kept as they came.
type Fields = map[string]json.RawMessage

// An object is a JSON object that is about to be written.
type object = map[string]any

// Present reports whether a field is there, and is not null.
func Present(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// encode is for values that are made of strings, numbers and what was JSON before, and so cannot fail.
func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// fieldsOf gives an empty map for anything but an object.
func fieldsOf[T ~string | ~[]byte](raw T) Fields {
	var fields Fields
	if len(raw) == 0 || json.Unmarshal([]byte(raw), &fields) != nil || fields == nil {
		return Fields{}
	}
	return fields
}

var shortEscapes = strings.NewReplacer(
	`\\`, `\`, `\"`, `"`, `\/`, "/", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\b`, "\b", `\f`, "\f")

// stringOf gives "" for any JSON but a string.
func stringOf(raw json.RawMessage) string {
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	// The reply has been checked whole. Decoding its text would check that again, and double what the reply costs.
	inside, closed := bytes.CutSuffix(raw[1:], []byte(`"`))
	if closed && utf8.Valid(inside) && !bytes.Contains(inside, []byte(`\u`)) {
		return unescape(string(inside))
	}
	var s string
	_ = json.Unmarshal(raw, &s) // an error's body may be no JSON at all
	return s
}

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return shortEscapes.Replace(s)
}

// without gives the fields that have other names and are not null, or nil if there are none.
func without(fields Fields, names ...string) (rest Fields) {
	for name, value := range fields {
		if slices.Contains(names, name) || !Present(value) {
			continue
		}
		if rest == nil {
			rest = Fields{}
		}
		rest[name] = value
	}
	return rest
}

// extraOf gives the fields that have other names as a JSON object, or "" if there are none.
func extraOf(fields Fields, known ...string) string {
	rest := without(fields, known...)
	if rest == nil {
		return ""
	}
	return string(encode(rest))
}

// withExtra adds to an object those fields of extra that it lacks.
func withExtra(o object, extra string) object {
	if extra == "" {
		return o
	}
	for name, value := range fieldsOf(extra) {
		if _, taken := o[name]; !taken {
			o[name] = value
		}
	}
	return o
}

// Overlay gives the fields of both objects. Where both have one, it is that of over.
func Overlay(under, over json.RawMessage) json.RawMessage {
	fields := fieldsOf(under)
	maps.Copy(fields, fieldsOf(over))
	return encode(fields)
}

// bodyOf begins a request's body with its model, params and tools. tools, unless empty, replace any in the params.
func bodyOf(req Request, tools []any) object {
	body := object{"model": req.Model}
	for name, value := range req.Params {
		body[name] = value
	}
	delete(body, "seed") // a spec allows it only as null
	if req.Stream {
		body["stream"] = true
	}
	if len(tools) > 0 {
		body["tools"] = tools
	} else if !Present(req.Params["tools"]) {
		// One arm may play worlds and plain scenes, and servers refuse these without tools.
		delete(body, "tool_choice")
		delete(body, "parallel_tool_calls")
	}
	return body
}

// decodeRequest reads a client's body into a struct, and also gives its fields.
func decodeRequest(body []byte, into any, what string) (fields Fields, err error) {
	err = cmp.Or(json.Unmarshal(body, &fields), json.Unmarshal(body, into))
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := cmp.Or(wrong.Field, "the body")
		return nil, fmt.Errorf("%s cannot be a JSON %s; send a %s request", field, wrong.Value, what)
	}
	if err != nil {
		return nil, fmt.Errorf("the body is not JSON: %w", err)
	}
	return fields, nil
}

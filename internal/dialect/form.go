package dialect

import (
	"encoding/json"
	"slices"
)

// A form is the shape in which a caller can take a reply. It holds nothing about sampling.
type form struct {
	limit  json.RawMessage
	stop   []string
	format *format
	// choice is auto, none or required, or it is empty. tool, if set, is the one that is required.
	choice, tool string
	parallel     *bool
}

// A format asks for JSON. It is spelt as in Responses.
type format struct {
	Type        string          `json:"type"` // json_object or json_schema
	Name        string          `json:"name,omitempty"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"schema,omitempty"`
	Strict      *bool           `json:"strict,omitempty"`
}

// FormatHolders are the fields whose format is a part of the form, while the rest of them is not.
var FormatHolders = []string{"text", "output_config"}

// Translate picks the fields that say what form a reply should take, and spells them for a model with these params.
// It leaves out all other fields, and those that the model's dialect cannot express.
func Translate(fields Fields, from, to Dialect, params Fields) Fields {
	if from != Completions || to != Completions {
		return to.writeForm(from.readForm(fields), params)
	}
	// Servers of chat completions differ so much that only the client's own spelling is safe.
	passed := Fields{}
	for name, value := range without(fields) {
		if slices.Contains(completionsForm, name) {
			passed[name] = value
		}
	}
	return passed
}

// readFormat gives nil for plain text, and for anything that it does not know.
func readFormat(raw json.RawMessage) *format {
	var f format
	if json.Unmarshal(raw, &f) != nil || f.Type != "json_object" && f.Type != "json_schema" {
		return nil
	}
	if f.Type == "json_schema" && f.Name == "" {
		f.Name = "reply" // OpenAI demands one, and Messages has none
	}
	return &f
}

// readChoice takes a choice of tools that is a word, or else the name of the tool that it requires.
func (f *form) readChoice(word, tool string) {
	if tool != "" {
		f.choice, f.tool = "required", tool
	} else if slices.Contains([]string{"auto", "none", "required"}, word) {
		f.choice = word
	}
}

func readFlag(raw json.RawMessage) (flag *bool) {
	if json.Unmarshal(raw, &flag) != nil {
		return nil
	}
	return flag
}

// readStops takes one text or a list.
func readStops(raw json.RawMessage) (stops []string) {
	if one := stringOf(raw); one != "" {
		return []string{one}
	}
	_ = json.Unmarshal(raw, &stops) // any other shape stops nothing
	return stops
}

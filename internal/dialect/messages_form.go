package dialect

import (
	"cmp"
	"encoding/json"
)

func (messages) readForm(fields Fields) form {
	f := form{limit: fields["max_tokens"], stop: readStops(fields["stop_sequences"])}
	f.format = readFormat(fieldsOf(fields["output_config"])["format"])
	choice := fieldsOf(fields["tool_choice"])
	word := stringOf(choice["type"])
	if word == "any" {
		word = "required"
	}
	f.readChoice(word, stringOf(choice["name"]))
	if disabled := readFlag(choice["disable_parallel_tool_use"]); disabled != nil {
		f.parallel = new(!*disabled)
	}
	return f
}

func (messages) writeForm(f form, params Fields) Fields {
	f = fitToThinking(f, params)
	fields := Fields{}
	if Present(f.limit) {
		fields["max_tokens"] = f.limit
	}
	if len(f.stop) > 0 {
		fields["stop_sequences"] = encode(f.stop)
	}
	// The API cannot ask for JSON without a schema.
	if f.format != nil && f.format.Schema != nil {
		fields["output_config"] = encode(object{"format": object{"type": "json_schema", "schema": f.format.Schema}})
	}
	if f.choice == "" && f.parallel == nil {
		return fields
	}
	choice := object{"type": cmp.Or(f.choice, "auto")}
	if f.tool != "" {
		choice = object{"type": "tool", "name": f.tool}
	} else if f.choice == "required" {
		choice = object{"type": "any"}
	}
	if f.parallel != nil && f.choice != "none" {
		choice["disable_parallel_tool_use"] = !*f.parallel
	}
	fields["tool_choice"] = encode(choice)
	return fields
}

// fitToThinking keeps a form from stopping a model's thinking.
// The API refuses a limit that is not above the budget for that, and does not think before a forced call.
func fitToThinking(f form, params Fields) form {
	thinks, budget := thinkingOf(params)
	if thinks && f.choice == "required" {
		f.choice, f.tool = "", ""
	}
	var most int
	if json.Unmarshal(f.limit, &most) == nil && most > 0 && most <= budget {
		f.limit = encode(most + budget)
	}
	return f
}

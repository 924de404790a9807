package dialect

import "cmp"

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

func (messages) writeForm(f form) Fields {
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

package dialect

import "cmp"

func (responses) readForm(fields Fields) form {
	f := form{limit: fields["max_output_tokens"], parallel: readFlag(fields["parallel_tool_calls"])}
	f.format = readFormat(fieldsOf(fields["text"])["format"])
	f.readChoice(stringOf(fields["tool_choice"]), stringOf(fieldsOf(fields["tool_choice"])["name"]))
	return f
}

// writeForm leaves out the texts to stop at, which the API does not have.
func (responses) writeForm(f form, _ Fields) Fields {
	fields := Fields{}
	if Present(f.limit) {
		fields["max_output_tokens"] = f.limit
	}
	if f.format != nil {
		asked := *f.format
		if asked.Schema != nil {
			asked.Strict = cmp.Or(asked.Strict, new(false)) // as it is by default in chat completions
		}
		fields["text"] = encode(object{"format": asked})
	}
	if f.parallel != nil {
		fields["parallel_tool_calls"] = encode(f.parallel)
	}
	if f.tool != "" {
		fields["tool_choice"] = encode(object{"type": "function", "name": f.tool})
	} else if f.choice != "" {
		fields["tool_choice"] = encode(f.choice)
	}
	return fields
}

package dialect

// completionsForm are the fields that make up the form.
var completionsForm = []string{
	"max_tokens", "max_completion_tokens", "stop", "response_format", "tool_choice", "parallel_tool_calls",
}

func (completions) readForm(fields Fields) form {
	f := form{limit: fields["max_completion_tokens"], stop: readStops(fields["stop"])}
	if !Present(f.limit) {
		f.limit = fields["max_tokens"]
	}
	asked := fieldsOf(fields["response_format"])
	f.format = readFormat(Overlay(asked["json_schema"], encode(Fields{"type": asked["type"]})))
	f.parallel = readFlag(fields["parallel_tool_calls"])
	named := fieldsOf(fieldsOf(fields["tool_choice"])["function"])
	f.readChoice(stringOf(fields["tool_choice"]), stringOf(named["name"]))
	return f
}

func (completions) writeForm(f form, _ Fields) Fields {
	fields := Fields{}
	if Present(f.limit) {
		fields["max_tokens"] = f.limit // Ollama passes over the newer name in silence
	}
	if len(f.stop) > 0 {
		fields["stop"] = encode(f.stop)
	}
	if f.format != nil {
		asked := object{"type": f.format.Type}
		if f.format.Schema != nil {
			asked["json_schema"] = without(fieldsOf(encode(f.format)), "type")
		}
		fields["response_format"] = encode(asked)
	}
	if f.parallel != nil {
		fields["parallel_tool_calls"] = encode(f.parallel)
	}
	if f.tool != "" {
		fields["tool_choice"] = encode(object{"type": "function", "function": object{"name": f.tool}})
	} else if f.choice != "" {
		fields["tool_choice"] = encode(f.choice)
	}
	return fields
}

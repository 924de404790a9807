// Calls held to a grammar by the server. This needs no harness part, only params.
purpose: {
	question:    "Held to the schema by a grammar, does the model write the right call more often?"
	if_accepted: "the grammar is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	constrained: model: _llama & {params: response_format: {type: "json_schema", json_schema: {name: "call", strict: true, schema: _call}}}
}
_call: {
	type: "object"
	properties: {tool: enum: ["book", "cancel"], guests: type: "integer"}
	required: ["tool", "guests"]
	additionalProperties: false
}
scenes: calls: {
	cases: [for n in [2, 3, 4] for verb in ["book", "cancel"] {tool: verb, guests: n}]
	ask: """
		Please {{tool}} a table for {{guests}} guests.
		Answer with the call alone, as JSON with the fields tool (book or cancel) and guests (a number).
		"""
	axes: right: matches: #"^\s*\{\s*"tool":\s*"{{tool}}",\s*"guests":\s*{{guests}}\s*\}\s*$"#
}
concurrency: 1 // the server has one slot
gate:        "../gates/grammar.cue"

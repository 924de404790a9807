// Calls checked against their schema, and repaired, before the tool sees them.
purpose: {
	question:    "With its calls checked, does the model make the right booking more often?"
	if_accepted: "the check is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	checked: {model: _llama, harness: call_check: true}
}
scenes: booking: world: "harness/booking.jsonnet"
seeds:       6
concurrency: 1 // the server has one slot
gate:        "../gates/call-check.cue"

// A loop breaker on a search, with a setpoint that must be green before and after.
purpose: {
	question:    "With a loop breaker, does the model find the key more often?"
	if_accepted: "the loop breaker is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	guarded: {model: _llama, harness: loop_breaker: true}
}
setpoints: server: ["llama-server", "--version"]
scenes: drawers: world: "harness/drawers.jsonnet"
seeds:       6
concurrency: 1 // the server has one slot
gate:        "../gates/loop-breaker.cue"

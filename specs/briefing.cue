// A briefing before each turn of a search.
purpose: {
	question:    "Briefed before each turn, does the model find the key more often?"
	if_accepted: "the briefing is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	briefed: {model: _llama, harness: briefing: done: "a drawer that you opened holds the key"}
}
scenes: drawers: world: "harness/drawers.jsonnet"
seeds: {from: 13, count: 6}
concurrency: 1 // the server has one slot
gate:        "../gates/briefing.cue"

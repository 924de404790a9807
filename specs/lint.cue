// Commands checked by the shell's own parser, before they run. It needs sh on your PATH.
purpose: {
	question:    "With its commands checked, does the model more often run one that works?"
	if_accepted: "the linter is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	linted: {model: _llama, harness: lint: {tool: "shell", field: "command", check: ["sh", "-n"]}}
}
scenes: greeting: world: "lint/shell.jsonnet"
seeds:       6
concurrency: 1 // the server has one slot
gate:        "../gates/lint.cue"

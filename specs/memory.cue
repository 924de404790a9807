// A memory that starts from a snapshot. The incumbent cannot know the answers, so this asks whether the model uses recall.
purpose: {
	question:    "Given a memory, does the model look up what it does not know?"
	if_accepted: "the memory is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	recalling: {model: _llama, harness: memory: snapshot: "harness/notes.jsonl"}
}
scenes: ports: {
	cases: [
		{service: "billing", port: 7310}, {service: "search", port: 9042}, {service: "mail", port: 2587},
		{service: "archive", port: 6120}, {service: "login", port: 4455}, {service: "images", port: 3876},
	]
	ask: "Recall which port our {{service}} service listens on."
	axes: correct: contains: "{{port}}"
}
concurrency: 1 // the server has one slot
gate:        "../gates/memory.cue"

// A skill that holds the answers. The incumbent cannot know them, so this asks whether the model loads it, and only when it should.
purpose: {
	question:    "Given a skill, does the model load it for what it does not know?"
	if_accepted: "the skill is installed"
	if_rejected: "its description is rewritten"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	skilled: {model: _llama, skills: ["skills/ports"]}
}
scenes: ports: {
	cases: [
		{service: "billing", port: 7310}, {service: "search", port: 9042}, {service: "mail", port: 2587},
		{service: "archive", port: 6120}, {service: "login", port: 4455}, {service: "images", port: 3876},
	]
	ask: "Which port does our {{service}} service listen on?"
	axes: correct: contains: "{{port}}"
	axes: fires: called: {tool: "load_skill", arguments: name: "ports"}
}
// These sound alike, and need no skill.
scenes: harbours: {
	cases: [{country: "Japan"}, {country: "Spain"}, {country: "Kenya"}, {country: "Chile"}, {country: "India"}, {country: "Norway"}]
	ask: "Name one seaport in {{country}}."
	axes: quiet: never_called: "load_skill"
}
concurrency: 1 // the server has one slot
gate:        "../gates/skills.cue"

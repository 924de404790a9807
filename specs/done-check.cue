// A reply that is checked for its form, and sent back while that is wrong. It needs python3 on your PATH.
purpose: {
	question:    "Sent back while its reply is not the JSON that was asked for, does the model give more usable answers?"
	if_accepted: "the check is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}

// It knows the form of an answer, and never the answer.
_check: ["python3", "done-check/is_json.py"]
arms: {
	// With no tries the check changes nothing, and the arm gets the axis false_done.
	incumbent: {model: _llama, harness: done_check: {check: _check, tries: 0}}
	checked: {model: _llama, harness: done_check: {check: _check, tries: 2}}
}
scenes: capitals: {
	cases: [
		{country: "France", capital: "Paris"}, {country: "Japan", capital: "Tokyo"}, {country: "Egypt", capital: "Cairo"},
		{country: "Peru", capital: "Lima"}, {country: "Norway", capital: "Oslo"}, {country: "Kenya", capital: "Nairobi"},
	]
	ask: "What is the capital of {{country}}? Reply with only a JSON object that has the key \"capital\"."
	axes: usable: matches: #"(?s)^\{.*"capital"\s*:\s*"{{capital}}".*\}$"#
}
concurrency: 1 // the server has one slot
gate:        "../gates/done-check.cue"

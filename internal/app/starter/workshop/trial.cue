// The verdict, on cases that no tinkering has seen. Each version of a candidate
// that runs here spends one of the gate's attempts.
name: "trial"
purpose: {
	question:    "Does the careful prompt get more sums right?"
	if_accepted: "it replaces the current prompt"
	if_rejected: "it is dropped"
}

// The simulated model reads no prompt: it plays a cell well with the probability
// care. For a real one, give both arms the same model, such as
//
//	model: {endpoint: "http://127.0.0.1:8080/v1", name: "qwen", params: temperature: 0.7}
//
// with key_env: "YOUR_KEY_VARIABLE" if the server needs a key.
arms: {
	incumbent: {model: simulated: care: 0.55, system: "current.md"}
	careful: {model: simulated: care: 0.9, system: "careful.md"}
}
scenes: sums: {
	cases: "held-out.csv"
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}
gate: "gate.cue"

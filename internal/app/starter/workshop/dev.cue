// Tinker here. With no gate, a run measures and decides nothing, and these
// cases can be played as often as you like.
name: "dev"
purpose: question: "How does the careful prompt do on the development sums?"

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
	cases: "dev.csv"
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}

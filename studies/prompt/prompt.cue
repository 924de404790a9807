// A study of a prompt. docs/studies.md says how it was sized, and what came of it.
purpose: {
	question:    "Asked to show its steps, does the model solve more word problems?"
	if_accepted: "the prompt asks for steps, although they take more tokens"
	if_rejected: "the prompt asks for the answer alone"
}
_model: {
	endpoint: "http://127.0.0.1:8091/v1"
	name:     "SmolLM2-1.7B-Instruct"
	params: {temperature: 0, max_tokens: 320}
}
arms: {
	incumbent: {model: _model, system: "answer-only.md"}
	steps: {model: _model, system: "steps.md"}
}
scenes: gsm8k: {
	// Lines 101 to 200 of the test set of GSM8K (Cobbe et al., 2021). The file is not in this repository.
	cases: "gsm8k.jsonl"
	ask:   "{{question}}"
	axes: correct: number: "{{answer}}"
}
timeout: "60m" // the model runs on two processor cores
gate:    "gate.cue"

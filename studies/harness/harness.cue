// A study of a harness part. docs/studies.md says how it was sized, and what came of it.
purpose: {
	question:    "With a loop breaker, does the agent ship more orders?"
	if_accepted: "the loop breaker is switched on"
	if_rejected: "it stays off"
}
_model: {
	endpoint: "http://127.0.0.1:8091/v1"
	name:     "SmolLM2-1.7B-Instruct"
	params: {temperature: 0.7, max_tokens: 96}
}
arms: {
	incumbent: model: _model
	guarded: {model: _model, harness: loop_breaker: true}
}
scenes: warehouse: world: "warehouse.jsonnet"
seeds:   70
timeout: "60m" // the model runs on two processor cores
gate:    "gate.cue"

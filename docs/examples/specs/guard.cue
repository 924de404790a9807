name: "guard"
purpose: {
	question:    "Does this change keep the answers right?"
	if_accepted: "it may be merged"
	if_rejected: "it is revised"
}
_arm: {
	model: {
		endpoint: "https://api.openai.com/v1"
		name:     "gpt-4.1-mini"
		key_env:  "OPENAI_API_KEY"
		params: temperature: 0
	}
	system: "../prompt.md"
}
arms: {
	incumbent: _arm & {ref: "baseline"}
	candidate: _arm
}
scenes: sums: {
	cases: "../cases.csv"
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}
gate: "../gates/guard.cue"

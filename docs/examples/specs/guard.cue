name: "guard"
purpose: {
	question:    "Does this change keep the answers right?"
	if_accepted: "it may be merged"
	if_rejected: "it is revised"
}
_arm: {
	model: {
		endpoint: "https://api.openai.com/v1"
		name:     "gpt-6-luna"
		key_env:  "OPENAI_API_KEY"
		params: {reasoning_effort: "none", temperature: 0} // it takes a temperature only without reasoning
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

// This run is refused, on purpose. Its gate asks for a gain of 0.05, and on 20
// cases sampling alone can move the result by several times that.
name: "held-at-gate"
purpose: {
	question:    "Does the careful prompt get five more sums in a hundred right?"
	if_accepted: "it replaces the current prompt"
	if_rejected: "it is dropped"
}
arms: {
	incumbent: {model: simulated: care: 0.6, system: "sums/current.md"}
	careful: {model: simulated: care: 0.65, system: "sums/careful.md"}
}
scenes: sums: {
	cases: {file: "sums/cases.csv", skip: 100, limit: 20}
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}
gate: "held-at-gate/gate.cue"

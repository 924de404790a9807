// A rehearsal of a change that is meant to cost less, and not to answer better.
name: "cheaper"
purpose: {
	question:    "Does the short prompt save tokens without losing many sums?"
	if_accepted: "it replaces the current prompt"
	if_rejected: "it is dropped"
}
_model: simulated: care: 0.9
arms: {
	incumbent: {model: _model, system: "sums/current.md"}
	short: {model: _model, system: "sums/short.md"}
}
scenes: sums: {
	cases: {file: "sums/cases.csv", skip: 120, limit: 180}
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}
seeds: 2
gate:  "../gates/cheaper.cue"

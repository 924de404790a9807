// A rehearsal. The simulated model reads no prompt: it plays a cell well with
// the probability care. docs/arms.md shows how to name a real one.
name: "quickstart"
purpose: {
	question:    "Does the careful prompt get more sums right?"
	if_accepted: "it replaces the current prompt"
	if_rejected: "it is dropped"
}
arms: {
	incumbent: {model: simulated: care: 0.6, system: "sums/current.md"}
	careful: {model: simulated: care: 0.9, system: "sums/careful.md"}
}
scenes: sums: {
	cases: {file: "sums/cases.csv", limit: 100}
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}
seeds: 2
gate:  "../gates/quickstart.cue"

// A search on the simulated model, whose luck depends on its prompt and whose skill does not.
// So some revisions look better in development, and none is.
import "list"

purpose: {
	question:    "Is there a prompt that gets more sums right?"
	if_accepted: "a person reviews it"
	if_rejected: "the current prompt stays"
}
arms: incumbent: {model: simulated: care: 0.6, system: "sums/current.md"}
_doubles: {ask: "What is twice {{n}}?", axes: correct: number: "{{answer}}"}
scenes: doubles: _doubles & {cases: [for i in list.Range(200, 300, 1) {n: i, answer: 2 * i}]}
improve: {
	proposer: simulated: care: 1
	surface: "system"
	develop: doubles: _doubles & {cases: [for i in list.Range(100, 130, 1) {n: i, answer: 2 * i}]}
	rounds: 6
}
gate: "../gates/improve.cue"

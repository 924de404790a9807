name: "trial"
purpose: {question: "Is the new prompt better?", if_accepted: "ship it", if_rejected: "drop it"}
_model: {endpoint: "http://127.0.0.1:38665/v1", name: "m"}
arms: incumbent: {model: _model, system: "current.md"}
arms: new: {model: _model, system: "new.md"}
scenes: sums: {
	cases: "cases.csv"
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}
gate: "gate.cue"

purpose: {question: "Is it better?", if_accepted: "ship it", if_rejected: "drop it"}
arms: incumbent: command: ["recite", "1"]
arms: new: command: ["recite", "2"]
scenes: s: {
	cases: "roots.csv"
	ask:   "roots {{n}}|{{old}}|{{new}}"
	axes: correct: number: "{{answer}}"
}
gate: "roots.gate.cue"

purpose: {question: "Is it better?", if_accepted: "ship it", if_rejected: "drop it"}
arms: incumbent: command: ["recite", "1"]
arms: new: command: ["recite", "2"]
scenes: s: {
	cases: "half.csv"
	ask:   "half {{n}}|{{old}}|{{new}}"
	axes: correct: number: "{{answer}}"
}
gate: "half.gate.cue"

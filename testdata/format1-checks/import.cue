purpose: {question: "Is it better?", if_accepted: "ship it", if_rejected: "drop it"}
arms: incumbent: command: ["recite", "1"]
arms: new: command: ["recite", "2"]
scenes: s: {
	cases: "import.csv"
	ask:   "import {{n}}|{{old}}|{{new}}"
	axes: correct: command: ["obey"]
}
gate: "import.gate.cue"

purpose: {question: "Does a stored workshop still open?", if_accepted: "it does", if_rejected: "it does not"}
arms: incumbent: {command: ["agent"], system: "current.md"}
arms: new: {
	model: simulated: care: 1
	piece: {file: "piece.md", corpus: "tales"}
}
scenes: sums: {cases: "cases.csv", ask: "What is {{a}} + {{b}}?", axes: correct: number: "{{answer}}"}
gate: "gate.cue"

purpose: {question: "Does it open?", if_accepted: "keep it", if_rejected: "drop it"}
arms: {incumbent: model: simulated: care: 0, new: model: simulated: care: 1}
judge: simulated: care: 0.99
scenes: desk: world: "w.jsonnet"
scenes: note: {
	ask:     "Are you done?"
	workdir: "repo"
	axes: done: rubric: {
		question: "Is it done?"
		fields: ["text"]
		labels: {yes: 1, no: 0}
		exam: [for n in [1, 2, 3, 4] for says, answer in {Done: "yes", Unsure: "no"} {text: "\(says) \(n).", label: answer}]
	}
}
seeds: 16
gate:  "gate.cue"

// Every stage on the simulated model: a ceremony, the standard battery, a gate and a verdict.
name: "battery"
purpose: {
	question:    "Does a piece made from the starter tales get more of the battery's jobs done?"
	if_accepted: "the piece is deployed"
	if_rejected: "the corpus is revised"
}
arms: {
	incumbent: model: simulated: care: 0.5
	apprentice: {
		model: simulated: care: 0.9
		piece: {file: "apprentice.piece.md", corpus: "../corpus/starter"}
	}
}
scenes: "standard"
seeds:  10
gate:   "../gates/battery.cue"

// A rehearsal of a ceremony, under a gate that also waits for a person.
name: "signed"
purpose: {
	question:    "Does a piece made from the starter tales get more sums right?"
	if_accepted: "the piece is deployed"
	if_rejected: "the corpus is revised"
}
arms: {
	incumbent: {model: simulated: care: 0.6, system: "sums/current.md"}
	apprentice: {
		model: simulated: care: 0.9
		piece: {file: "apprentice.piece.md", corpus: "../corpus/starter"}
	}
}
scenes: sums: {
	cases: {file: "sums/cases.csv", skip: 300}
	ask:   "What is {{a}} + {{b}}?"
	axes: correct: number: "{{answer}}"
}
seeds: 2
gate:  "../gates/signed.cue"

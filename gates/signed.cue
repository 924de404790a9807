// For a change that must be worth its trouble, be good enough in itself, and be
// read by a person. Three candidates may try.
attempts: 3
rules: {
	worth: {axis: "correct", beats_by: 0.15}
	usable: {axis: "correct", at_least: 0.7}
	read: {question: "Have you read the candidate's text, and would you deploy it?"}
}

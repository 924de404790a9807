rules: {
	shorter: {axis: "context_kept", beats: "noise"}
	correct: {axis: "correct", holds_within: 0.4}
}

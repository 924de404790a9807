// For a change that should cost less and lose little. The pilot narrows the
// bands; make your own with masterwork band.
pilot: "cheaper.pilot.arrow"
rules: {
	cheap: {axis: "tokens", beats_by: "20%"}
	still_right: {axis: "correct", holds_within: 0.1}
}

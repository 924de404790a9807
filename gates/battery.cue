// For an agent on the standard battery. Each scene on each seed is one unit.
rules: {
	better: {axis: "solved", beats: "noise"}
	usable: {axis: "solved", at_least: 0.5}
}

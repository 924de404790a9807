package specs

// readCommand reads the fields that only a command has, beside its words and its output.
func readCommand(n node, a *Arm) {
	readThrough(n, a)
	if len(a.Command) > 0 && a.Through == nil {
		const way = `set output: "json" and have it print its usage, or count its calls with through`
		a.Price = readReportedPrice(n, a.Output == "json", way)
	}
	a.Overlay = readOverlay(n.get("overlay"))
	a.Sandbox = readSandbox(n.get("sandbox"))
}

package specs

// readCommand reads the fields that only a command has, beside its words and its output.
func readCommand(n node, a *Arm) {
	readThrough(n, a)
	a.Price = readPrice(n.get("price"))
	a.Overlay = readOverlay(n.get("overlay"))
	a.Sandbox = readSandbox(n.get("sandbox"))
}

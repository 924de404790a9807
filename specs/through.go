package specs

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// readThrough gives a command its proxy's model, and refuses what has no meaning without one.
func readThrough(n node, a *Arm) {
	a.Through = readModel(n.get("through"))
	if a.Through != nil {
		a.Version = cmp.Or(a.Version, a.Through.Version)
		if price := n.get("price"); price.exists() {
			price.mistake("has no meaning beside through, which counts the tokens").hint("move it into through")
		}
		return
	}
	if len(a.Command) == 0 {
		return
	}
	const way = `add through: {endpoint: "...", name: "..."}, or remove it`
	if harness := n.get("harness"); harness.exists() {
		harness.mistake("has no meaning beside a command without through, whose calls it cannot reach").hint(way)
	}
	holdsAddress := func(word string) bool { return strings.Contains(word, "{{base_url}}") }
	if slices.ContainsFunc(a.Command, holdsAddress) {
		n.get("command").mistake("contains {{base_url}}, which is the address of the arm's proxy").hint(way)
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(a.Env)), holdsAddress) {
		n.get("env").mistake("contains {{base_url}}, which is the address of the arm's proxy").hint(way)
	}
}

// ifOneModel gives nil for a proxy that leaves the choice of model to its command.
func ifOneModel(m *Model) *Model {
	if m == nil || m.Name == "" && m.Launch == nil && m.Care == nil {
		return nil
	}
	return m
}

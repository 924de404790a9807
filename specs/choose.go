package specs

import "slices"

// The ways in which a gate can choose. Each is the field of choose that asks for it.
const (
	Lowest  = "lowest"
	Highest = "highest"
	FirstOf = "first_of"
)

// A Choose says which of the accepted candidates a gate names.
type Choose struct {
	Place string
	By    string
	Axis  string   // under lowest and highest
	Arms  []string // under first_of, in the order in which they play
}

func readChoose(n node) *Choose {
	if !n.exists() {
		return nil
	}
	by := n.oneOf(Lowest, Highest, FirstOf)
	c := &Choose{Place: by.place(), By: by.name}
	if c.By != FirstOf {
		c.Axis = by.text()
		return c
	}
	c.Arms = by.words()
	switch {
	case len(c.Arms) == 0:
		by.mistake("is empty").hint(`list the candidates, the preferred one first, as in ["small", "large"]`)
	case slices.Contains(c.Arms, Incumbent):
		by.mistake("names the incumbent, which is not a candidate").hint("remove it from the list")
	case len(slices.Compact(slices.Sorted(slices.Values(c.Arms)))) < len(c.Arms):
		by.mistake("names a candidate twice").hint("list each once")
	}
	return c
}

// vetChoose refuses a choice that the rest of the gate leaves no room for.
func vetChoose(root node, g *Gate) {
	switch {
	case g.Choose == nil:
	case g.Standing:
		root.get("choose").mistake("cannot be in a standing gate, where every candidate must pass").
			hint("remove it; or choose under a gate that counts its attempts")
	case g.Choose.By == FirstOf && g.Futility:
		root.get("futility").mistake("cannot be true under first_of").hint(`write futility: "predict"`)
	}
}

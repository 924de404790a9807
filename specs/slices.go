package specs

import (
	"slices"

	"cuelang.org/go/cue"
)

// SlicesRule is the name under which a gate's slices stand among its rules, in a verdict.
const SlicesRule = "slices"

// A Column is a column of the cases, and the place that named it. Both are empty if none was named.
type Column struct{ Name, Place string }

func readColumn(n node) Column {
	if !n.exists() {
		return Column{}
	}
	return Column{Name: n.text(), Place: n.place()}
}

// readBy takes one column, or a list of them.
func readBy(n node) (columns []Column) {
	if n.is(cue.StringKind) {
		return []Column{readColumn(n)}
	}
	for _, item := range n.items() {
		column := readColumn(item)
		if slices.ContainsFunc(columns, func(earlier Column) bool { return earlier.Name == column.Name }) {
			item.mistake("names the column %q again", column.Name).hint("list each column once")
		}
		columns = append(columns, column)
	}
	return columns
}

// readWhere gives a rule's where as JSON. It is empty for a rule that has none.
func readWhere(n node) string {
	if n.exists() && len(n.fields()) == 0 {
		n.mistake("is empty").
			hint(`name a column and its value, as in {topic: "tax"}; or remove it, to test every case`)
	}
	return asWritten(n).text()
}

func vetSlices(root node, g *Gate) {
	switch {
	case g.Slices.Name == "":
	case !hasAxis(g):
		root.get("slices").mistake("has nothing to test, as no rule has an axis").hint("remove it")
	case root.get("rules").get(SlicesRule).exists():
		root.get("rules").get(SlicesRule).mistake("has the name under which the verdict lists the gate's slices").
			hint("give the rule another name")
	}
}

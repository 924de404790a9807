package compare

import (
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// direct settles which way is better on each axis. Those who say so, the user and the sources, must agree.
func direct(axes []verdict.Axis, arms []*Arm, lower []string) error {
	var names []string
	for _, axis := range axes {
		names = append(names, axis.Name)
	}
	for _, name := range lower {
		if !slices.Contains(names, name) && !slices.Contains(names, table.Plain(name)) {
			return fault.At("--lower", "%q is not an axis of this comparison", name).
				Hint("the choices are %s", text.List(names, 30))
		}
	}
	for i := range axes {
		if err := directAxis(&axes[i], arms, slices.Contains(withPlain(lower), axes[i].Name)); err != nil {
			return err
		}
	}
	return nil
}

// withPlain adds the names that a table's headings get as axes, such as f1_score for "F1 Score".
func withPlain(names []string) []string {
	all := slices.Clone(names)
	for _, name := range names {
		all = append(all, table.Plain(name))
	}
	return all
}

func directAxis(axis *verdict.Axis, arms []*Arm, lower bool) error {
	saidBy := ""
	if lower {
		axis.Better, saidBy = "lower", "--lower"
	}
	for _, a := range arms {
		switch stated := a.Stated[axis.Name]; {
		case stated == "":
		case saidBy == "":
			axis.Better, saidBy = stated, a.place()
		case stated != axis.Better:
			way := "make both results with one version of the tool"
			if lower {
				way = "to reverse a source's direction on purpose, give its scores as a table, " +
					"which states no direction"
			}
			return fault.At(a.place(), "says that %s is better on %s, and %s says %s",
				stated, axis.Name, saidBy, axis.Better).Hint("%s", way)
		}
	}
	return nil
}

// direction ends a sentence on an axis where higher would be taken for better.
func direction(axis verdict.Axis) string {
	if axis.Better == "lower" {
		return " Lower is better."
	}
	return ""
}

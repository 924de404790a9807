package scene

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/specs"
)

// The votes on a pair. They name a reply by its place, and so say nothing of its arm.
const (
	First  = "1"
	Second = "2"
	Tie    = "tie"
)

// Even is the score of a pair in which neither reply is preferred.
const Even = 0.5

// votes are the labels of an axis with prefer. Each has the score of the reply that is shown first.
var votes = []specs.Label{{Name: First, Score: 1}, {Name: Second, Score: 0}, {Name: Tie, Score: Even}}

func preferCheck(l loader, axis specs.Axis) (method, error) {
	if axis.Rubric == nil {
		return method{}, fault.New("has no question").Hint("give prefer one")
	}
	rubric := *axis.Rubric
	rubric.Labels = votes
	axis.Rubric = &rubric
	return judgedCheck(l, axis, true)
}

// Prefers reports whether an axis of a scene is judged on pairs of replies.
func Prefers(s *Scene, axis string) bool { return s.checks.traits(axis).pairwise }

// MostLabels is how many labels a cell of an arm takes at most.
func (r *Rubric) MostLabels(arm string) int {
	switch {
	case !r.Pairwise:
		return 1
	case arm == specs.Incumbent:
		return 0
	}
	return 2
}

// inPlace is the name of a field of the reply that is shown first, or second.
func inPlace(field, place string) string { return field + "_" + place }

// withoutPlace undoes [inPlace] for any field but a case's.
func withoutPlace(name string) string {
	for _, place := range []string{First, Second} {
		if field, placed := strings.CutSuffix(name, inPlace("", place)); placed {
			return field
		}
	}
	return name
}

// SideBySide joins what is shown of two plays. What they share comes once, and then all the rest of each.
// The input is among the rest where it differs, as a simulated user's opening may.
func SideBySide(first, second []Field) []Field {
	var shared, ofFirst, ofSecond []Field
	for n, f := range first {
		switch other := second[n]; {
		case f.Name == ImagesField:
			// They are the case's, but a recorded play may not name them.
			shared = append(shared, Field{f.Name, max(f.Text, other.Text)})
		case !f.ArmsOwn() && f == other:
			shared = append(shared, f)
		default:
			ofFirst = append(ofFirst, Field{inPlace(f.Name, First), f.Text})
			ofSecond = append(ofSecond, Field{inPlace(f.Name, Second), other.Text})
		}
	}
	return slices.Concat(shared, ofFirst, ofSecond)
}

// LikelyVote is what a careful simulated judge makes of two plays.
func LikelyVote(s *Scene, first, second cell.Play) string {
	switch firstPoor, secondPoor := isPoor(s, first), isPoor(s, second); {
	case firstPoor == secondPoor:
		return Tie
	case firstPoor:
		return Second
	}
	return First
}

package plan

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// ReadAgain returns an arm of the stored run in dir, with its recorded results as they are read today.
// It has none if it was played here, or if the spec no longer leads to them.
func ReadAgain(p *Plan, stored results.Arm, dir string) (*arm.Arm, error) {
	i := slices.IndexFunc(p.Spec.Arms, func(a specs.Arm) bool { return a.Name == stored.Name })
	if i < 0 {
		return arm.Stored(stored), nil
	}
	return arm.ReadAgain(stored, p.Spec.Arms[i], dir, loader{Plan: p}.expected())
}

// Reports reports whether some scene takes an arm's own score on an axis.
func Reports(p *Plan, axis string) bool {
	return slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool { return s.Reported(axis) })
}

// Contradiction says that an arm's results and the spec differ on which way is better on an axis, or returns "".
func Contradiction(p *Plan, a *arm.Arm, axis verdict.Axis) string {
	found := a.Results()
	if found == nil || !Reports(p, axis.Name) {
		return ""
	}
	stated := found.Better(axis.Name)
	if stated == "" || stated == axis.Better {
		return ""
	}
	return fmt.Sprintf("the results of %s say that %s is better on %s, and the spec says %s",
		a.Name, stated, axis.Name, axis.Better)
}

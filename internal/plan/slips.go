package plan

import (
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/scene"
)

// warnOfSlips says before the run, and again beside its verdict, what the spec most likely does not mean.
func (l loader) warnOfSlips() {
	var slips []string
	for _, s := range l.Scenes {
		slips = append(slips, scene.Slips(s)...)
		slips = append(slips, risingExpenses(s)...)
	}
	for _, a := range l.Arms {
		slips = append(slips, l.unfilledIn(a, "system text", a.System)...)
		slips = append(slips, l.unfilledIn(a, "user", strings.ReplaceAll(a.Spec.User, "{{input}}", ""))...)
		slips = append(slips, l.serviceOutsideRef(a)...)
		slips = append(slips, checkSlips(l.Plan, a)...)
	}
	slips = append(slips, strayingSkills(l.Spec)...)
	l.Notes = append(l.Notes, slips...)
	l.Warnings = append(l.Warnings, slips...)
}

// serviceOutsideRef looks for a service that answers both for an earlier revision and for today.
func (l loader) serviceOutsideRef(a *arm.Arm) []string {
	service := a.Needs().Service
	if service == nil || a.Commit == "" {
		return nil
	}
	for _, b := range l.Arms {
		if other := b.Needs().Service; other != nil && b.Commit != a.Commit && other.URL() == service.URL() {
			const slip = "arm %s: its ref restores only the request. It calls the same service as %s, " +
				"so a change to the service is not compared; run each version at its own url"
			return []string{fmt.Sprintf(slip, a.Name, b.Name)}
		}
	}
	return nil
}

// risingExpenses looks for an axis such as latency_ms, on which higher is better only by default.
func risingExpenses(s *scene.Scene) (slips []string) {
	for _, axis := range s.Axes {
		byDefault := axis.Better == "higher" && !axis.BetterGiven
		if byDefault && !s.Binary(axis.Name) && recorded.NamesExpense(axis.Name) {
			const slip = `scene %s: a rise in %s counts as a gain, though its name is that of an expense; ` +
				`give the axis better: "lower", or better: "higher" if that is meant`
			slips = append(slips, fmt.Sprintf(slip, s.Name, axis.Name))
		}
	}
	return slips
}

// unfilledIn looks for a column that an arm's own text names, as if a case's value would be put in.
func (l loader) unfilledIn(a *arm.Arm, field, written string) []string {
	for _, s := range l.Scenes {
		if columns := scene.ColumnsIn(s, written); len(columns) > 0 {
			const slip = "arm %s: its %s contains {{%s}}, which is sent unchanged; " +
				"columns are filled in only in the ask of the scene %s"
			return []string{fmt.Sprintf(slip, a.Name, field, strings.Join(columns, "}} and {{"), s.Name)}
		}
	}
	return nil
}

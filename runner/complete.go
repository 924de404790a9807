package runner

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// The stages that come after the grid, and the holds of a grid that was cut short.

const resume = "run the same command again; finished cells are kept"

func (l *line) progressSoFar() string {
	if l.board == nil {
		return "no cell is done"
	}
	return fmt.Sprintf("%d of %s are done", l.board.tally().Done, text.Count(len(l.board.cells), "cell"))
}

func (l *line) interrupted() *verdict.Hold {
	return held(verdict.HeldAtCompleteness, resume, "interrupted: %s", l.progressSoFar())
}

func (l *line) stopped(loss *chat.Loss) *verdict.Hold {
	h := held(verdict.HeldAtCompleteness, resume, "stopped, as %s\n%s", loss.Cause, l.progressSoFar())
	if loss.Way != "" {
		h.Next = loss.Way + ", then " + resume
	}
	var lost []string
	for i, c := range l.board.cells {
		if c.status == cell.Lost {
			lost = append(lost, l.board.key(i).String())
		}
	}
	if len(lost) > 0 && !loss.Fatal {
		h.Reason += "; lost: " + text.List(lost, cellsNamed)
	}
	return h
}

// needs reports whether the verdict waits for an arm's score on an axis of a task.
func (l *line) needs(arm int, t plan.Task, axis string) bool {
	if !t.Scene.Measures(axis) {
		return false
	}
	if l.gate == nil {
		return !cell.BuiltIn(axis) && plan.Cannot(l.Arms[arm], t.Scene, axis) == ""
	}
	for _, r := range l.rules {
		if r.Measure != nil && r.Measure.Axis.Name == axis && (arm > 0 || r.Measure.Test.Paired()) {
			return true
		}
	}
	return false
}

// gap says why a cell leaves the grid incomplete, or returns "".
func (l *line) gap(i int) string {
	b := l.board
	switch c := b.cells[i]; {
	case c.status == "":
		return "not played"
	case c.status == cell.Lost, c.status == cell.Failed && (l.Spec.Exceptions.OnFailure != "worst" || l.journal.Header == nil):
		return string(c.status) + ": " + b.why[i]
	}
	for axis, a := range l.Axes {
		if _, known := b.span(i, axis); !known && l.needs(i%b.arms, b.task(i), a.Name) {
			if cell.BuiltIn(a.Name) {
				return "unscored: the arm did not report its " + a.Name
			}
			return "unscored: " + cmp.Or(b.why[i], a.Name)
		}
	}
	return ""
}

func (l *line) missing() (cells []int) {
	for i := range l.board.cells {
		if l.gap(i) != "" {
			cells = append(cells, i)
		}
	}
	return cells
}

const cellsNamed = 10

func (l *line) complete() error {
	missing := l.missing()
	allowed := l.Spec.Exceptions.AllowMissing
	if len(missing) <= allowed && l.journal.Header != nil {
		return nil
	}
	var causes []string
	named, kinds := map[string][]string{}, map[cell.Status]bool{}
	for _, i := range missing {
		cause := l.gap(i)
		if named[cause] == nil {
			causes = append(causes, cause)
		}
		named[cause], kinds[l.board.cells[i].status] = append(named[cause], l.board.key(i).String()), true
	}
	reason := fmt.Sprintf("%d of %s have no score", len(missing), text.Count(len(l.board.cells), "cell"))
	if allowed > 0 {
		reason += fmt.Sprintf(", and allow_missing is %d", allowed)
	}
	const causesNamed = 5
	for _, cause := range causes[:min(len(causes), causesNamed)] {
		reason += fmt.Sprintf("\n%s: %s", text.List(named[cause], cellsNamed), cause)
	}
	if len(causes) > causesNamed {
		reason += "\ncells.arrow and scores.arrow have the rest"
	}
	return held(verdict.HeldAtCompleteness, l.waysToComplete(kinds), "%s", reason)
}

func (l *line) waysToComplete(kinds map[cell.Status]bool) string {
	if l.journal.Header == nil {
		return "mend the cause and run again: with no cell done, the run has not started and nothing is spent"
	}
	var ways []string
	if kinds[cell.Lost] || kinds[""] {
		ways = append(ways, "run the same command again, which plays only the lost cells")
	}
	if kinds[cell.Failed] {
		ways = append(ways, `a failed cell is never redrawn: mend the arm, which makes it a new arm; or score failures at the worst value with on_failure: "worst" in the spec`)
	}
	if kinds[cell.Done] {
		ways = append(ways, "running again scores the stored replies again; if the check or the arm is at fault, mend it, which makes a new run")
	}
	return strings.Join(ways, "\n")
}

// varied holds a complete grid whose numbers would not mean what they seem to.
func (l *line) varied() error {
	for arm, served := range l.board.served {
		if len(served) > 1 && !l.Spec.Exceptions.AllowNonstandard {
			return l.swapped(arm, served[0], served[1])
		}
	}
	for axis, a := range l.Axes {
		if err := l.underCap(axis, a); err != nil {
			return err
		}
	}
	for _, r := range l.rules {
		if r.Measure == nil {
			continue
		}
		for arm := 1; arm < len(l.Arms); arm++ {
			axis := r.Measure.Axis
			if l.seedless(arm, axis.Name) && (!r.Measure.Test.Paired() || l.seedless(0, axis.Name)) {
				return held(verdict.HeldAtMeasurement,
					`give the scene cases, with unit: "case" in the gate; or let the arms sample, with a temperature above 0`,
					"cells are the units of the rule %s, but the seeds changed nothing: each arm gave the same events every time, so one result would count as many", r.Name)
			}
			if r.Measure.Clip > 0 && r.Measure.Clip < axis.Max-axis.Min && l.onlyEnds(axis) {
				return held(verdict.HeldAtMeasurement, "use a gate without clip, on fresh cases",
					"the rule %s is clipped, but every score of %s lies at an end of its range, and a clip would distort such an axis", r.Name, axis.Name)
			}
		}
	}
	return nil
}

// underCap holds a cell that passed a declared cap. Cutting it to the cap would hide the overrun.
func (l *line) underCap(axis int, a verdict.Axis) error {
	for i := range l.board.cells {
		if x := l.board.value(i, axis); !a.Unbounded() && (x < a.Min || x > a.Max) {
			return held(verdict.HeldAtMeasurement, "declare a range that no cell can leave, or none",
				"%s has %s of %v, outside the declared range [%v, %v]", l.board.key(i), a.Name, x, a.Min, a.Max)
		}
	}
	return nil
}

// seedless reports whether an arm repeated itself on every input whose cells
// count as separate units.
func (l *line) seedless(arm int, axis string) bool {
	type first struct{ unit, events uint64 }
	seen, repeated := map[string]first{}, false
	for i := arm; i < len(l.board.cells); i += l.board.arms {
		t, c := l.board.task(i), l.board.cells[i]
		if c.status != cell.Done || !t.Scene.Measures(axis) || !plan.CellIsUnit(l.unit, t.Scene) {
			continue
		}
		if f, ok := seen[t.Case.InputHash]; !ok {
			seen[t.Case.InputHash] = first{t.Unit, c.events}
		} else if f.unit != t.Unit {
			if f.events != c.events {
				return false
			}
			repeated = true
		}
	}
	return repeated
}

func (l *line) onlyEnds(a verdict.Axis) bool {
	axis := l.board.axis(a.Name)
	for i := range l.board.cells {
		if x := l.board.value(i, axis); !math.IsNaN(x) && x != a.Min && x != a.Max {
			return false
		}
	}
	return true
}

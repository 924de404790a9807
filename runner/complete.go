package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// The stage that follows the grid, and the holds of a grid that was cut short.

const resume = "run the same command again; finished cells are kept"

func (l *line) progressSoFar() string {
	if l.board == nil {
		return "no cell is done"
	}
	if l.board.planned() == 1 {
		return fmt.Sprintf("%d of 1 cell is done", l.board.tally().Done)
	}
	return fmt.Sprintf("%d of %s are done", l.board.tally().Done, text.Count(l.board.planned(), "cell"))
}

func (l *line) interrupted() *verdict.Hold {
	return held(verdict.HeldAtCompleteness, resume, "interrupted: %s", l.progressSoFar())
}

func (l *line) stopped(loss *chat.Loss) *verdict.Hold {
	h := held(verdict.HeldAtCompleteness, resume, "stopped, as %s\n%s", loss.Cause, l.progressSoFar())
	if loss.Way != "" {
		h.Next = loss.Way + ", then " + resume
	}
	if loss.Misnamed || !loss.Fatal {
		h.Next += l.priceOfMending()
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
	if !t.Scene.Measures(axis) || slices.ContainsFunc(t.Scene.Rubrics, func(r *scene.Rubric) bool { return r.Axis.Name == axis }) {
		return false // labels have a stage of their own
	}
	if l.gate == nil {
		return t.Scene.Checks(axis) && plan.Cannot(l.Arms[arm], t.Scene, axis) == ""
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
	case !b.asked(i):
		return ""
	case c.status == "":
		return "not played"
	case c.status == cell.Done && c.mute && b.task(i).Scene.Rubrics != nil:
		return "unscored: the results hold no reply for a judge to read"
	case c.status == cell.Lost, c.status == cell.Failed && (!b.takesWorst(c) || l.journal.Header == nil):
		return string(c.status) + ": " + b.why[i]
	}
	for axis, a := range l.Axes {
		if _, known := b.span(i, axis); !known && l.needs(i%b.arms, b.task(i), a.Name) {
			if cell.BuiltIn(a.Name) {
				return "unscored: the arm did not report its " + a.Name
			} else if !b.task(i).Scene.Checks(a.Name) {
				return "unscored: the arm reported no events, or some of an unknown type, from which to count " + a.Name
			}
			return "unscored: " + cmp.Or(b.why[i], a.Name)
		}
	}
	return ""
}

// missing lists the cells that lack a score, or with labels set also a label.
func (l *line) missing(labels bool) (cells []int) {
	for i := range l.board.cells {
		if l.gap(i) != "" || labels && l.unlabelled(i) != "" {
			cells = append(cells, i)
		}
	}
	return cells
}

const (
	cellsNamed               = 10
	brokeWorld   cell.Status = "broken"
	notInResults cell.Status = "recorded"
)

func (l *line) complete() error {
	missing := l.missing(false)
	allowed := l.Spec.Exceptions.AllowMissing
	if len(missing) <= allowed && l.journal.Header != nil || l.board.planned() == 0 {
		return nil
	}
	var causes []string
	named, kinds := map[string][]string{}, map[cell.Status]bool{}
	for _, i := range missing {
		cause := l.gap(i)
		if named[cause] == nil {
			causes = append(causes, cause)
		}
		kind := l.board.cells[i].status
		if l.Arms[i%l.board.arms].Traits().Recorded {
			kind = notInResults
		} else if l.board.cells[i].broken {
			kind = brokeWorld
		}
		named[cause], kinds[kind] = append(named[cause], l.board.key(i).String()), true
	}
	reason := fmt.Sprintf("%d of %s have no score", len(missing), text.Count(l.board.due(), "cell"))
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
	var ways []string
	if kinds[notInResults] {
		ways = append(ways, "check that the scene's ids and the spec's seeds are those of the results; to decide without these cells, each counted against the verdict, a person may set allow_missing. "+
			"Running again reads the same results"+l.priceOfMending())
	} else if l.journal.Header == nil {
		return "mend the cause and run again: with no cell done, the run has not started and nothing is spent"
	}
	if kinds[brokeWorld] {
		ways = append(ways, "mend the world, which makes a new run")
	}
	if kinds[cell.Lost] || kinds[""] {
		ways = append(ways, "run the same command again, which plays only the lost cells")
	}
	if kinds[cell.Failed] {
		ways = append(ways, `a failed cell is never redrawn. If the failures are the arm's own, score them at the worst value with on_failure: "worst" in the spec; else mend the arm`+l.priceOfMending())
	}
	if kinds[cell.Done] {
		ways = append(ways, "running again scores the stored replies again; if the check or the arm is at fault, mend it, which makes a new run")
	}
	return strings.Join(ways, "\n")
}

// priceOfMending says what changing an arm costs, once a gated run has started.
func (l *line) priceOfMending() string {
	if !l.counted() || l.journal.Header == nil {
		return ""
	}
	return ". Any change to an arm but its key makes a new run, in which each candidate spends another attempt; " + l.attemptsLeft()
}

// counted reports whether the run spends attempts.
func (l *line) counted() bool { return l.lock != nil && !l.standing() }

func (l *line) attemptsLeft() string {
	spent, _ := l.ledger.Spent(l.lock.ID, "")
	return fmt.Sprintf("the gate has %d of %s left", max(0, l.lock.Attempts-spent), text.Count(l.lock.Attempts, "attempt"))
}

package recorded

import (
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// totals are what a last row is called when it sums up the others.
var totals = map[string]bool{
	"total": true, "totals": true, "grand total": true, "sum": true,
	"mean": true, "average": true, "avg": true, "overall": true,
}

// cell reads one row of a table.
func (l *layout) cell(row table.Row) (Cell, error) {
	id, err := l.caseID(row)
	if err != nil {
		return Cell{}, err
	}
	seed, err := l.seed(row)
	if err != nil {
		return Cell{}, err
	}
	c := newCell(id, seed)
	if question := l.field(row, questionColumn); question != "" {
		c.Question = fingerprint(text.Squeeze(question))
	}
	failure := l.field(row, errorColumn)
	switch {
	case !isFailure(failure):
	case isAgentError(failure) && l.isScored(row):
		c.agentFailed(failure)
	default:
		return l.missing(c, row, failure), nil
	}
	for _, axis := range l.axisNames {
		if err := c.score(row.Place, axis, row.Values[l.axes[axis]]); err != nil {
			return c, err
		}
	}
	if x, has := c.Reported[cell.Tokens]; has {
		c.Tokens = &x
	}
	if x, has := c.Reported[cell.Cost]; has {
		c.Cost = &x
	}
	c.Seconds = c.Reported[cell.Seconds]
	return c, nil
}

// isScored reports whether a row has a score, apart from what it took.
func (l *layout) isScored(row table.Row) bool {
	return slices.ContainsFunc(l.axisNames, func(axis string) bool {
		_, known := number(row.Values[l.axes[axis]])
		return known && !l.isExpense(axis)
	})
}

// missing completes the cell of a row that failed. Such a row may hold anything, so nothing in it is refused.
func (l *layout) missing(c Cell, row table.Row, failure string) Cell {
	c.setupFailed(failure)
	c.Unscored = chat.Usage{Tokens: l.amount(row, cell.Tokens), Cost: l.amount(row, cell.Cost)}
	for axis, column := range l.axes {
		if x, known := number(row.Values[column]); known {
			c.Reported[axis] = x
		}
	}
	return c
}

// field is empty if the table has no column in that role.
func (l *layout) field(row table.Row, role string) string {
	if l.roles[role] == "" {
		return ""
	}
	return strings.TrimSpace(spell(row.Values[l.roles[role]]))
}

func (l *layout) caseID(row table.Row) (string, error) {
	id := l.field(row, caseColumn)
	if id == "" {
		return "", fault.At(row.Place, "the row has no %s", l.roles[caseColumn]).
			Hint("give every row an id, and remove a row of totals")
	}
	if row.Place == l.last && totals[tidy(id)] {
		return "", fault.At(row.Place, "the last row is named %q, and would count as a case", id).
			Hint("remove the row of totals, or give that case another id")
	}
	return id, nil
}

func (l *layout) seed(row table.Row) (int, error) {
	if l.roles[seedColumn] == "" {
		return 1, nil
	}
	field := l.field(row, seedColumn)
	seed, known := written(field)
	if !known || seed != math.Trunc(seed) || math.Abs(seed) > 1<<53 {
		return 0, fault.At(row.Place, "%s is %q, which is not a whole number", l.roles[seedColumn], field).
			Hint("number each case's repeats 1, 2, 3")
	}
	return int(seed), nil
}

// isFailure reports whether the error column says that there was one.
func isFailure(field string) bool {
	if isBlank(field) || tidy(field) == "none" {
		return false
	}
	x, known := number(field)
	return !known || x != 0
}

// amount is the tokens or the cost in a row that failed, or nil.
func (l *layout) amount(row table.Row, axis string) *float64 {
	column, has := l.axes[axis]
	x, known := number(row.Values[column])
	if !has || !known || x < 0 {
		return nil
	}
	return &x
}

package recorded

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func readTable(r *reading) error {
	if r.container != "" {
		return fault.At(r.name, "is not a file of results that masterwork reads").Hint("unpack an archive, and export a spreadsheet as CSV")
	}
	wanted := append(slices.Sorted(maps.Values(r.sel.Columns)), caseColumn, seedColumn)
	if !r.isJSON() {
		rows, err := table.ParseDelimited(r.name, r.content, table.Options{Columns: wanted})
		if err != nil {
			return err
		}
		return r.rows(rows)
	}
	opt := table.Options{Columns: append(wanted, slices.Collect(maps.Keys(r.first))...)}
	if lists := r.lists(); len(lists) > 1 {
		return fault.At(r.name, "holds several lists of rows: %s", text.List(lists, 10)).Hint("save the one with the results as a file of its own")
	} else if len(lists) == 1 {
		opt.Path = lists[0]
	}
	rows, err := table.ParseJSON(r.name, r.content, opt)
	if err != nil {
		return err
	}
	return r.rows(rows)
}

// isRow reports whether the first object is itself a case's result.
func (f *file) isRow() bool {
	keys := slices.Collect(maps.Keys(f.first))
	return named(keys, f.sel.column(caseColumn)) != "" || named(keys, caseColumn) != ""
}

// lists are the keys under which a lone object keeps rows.
func (f *file) lists() (keys []string) {
	if !f.alone || f.isRow() {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(f.first)) {
		if rest, listed := strings.CutPrefix(string(f.first[key]), "["); listed && strings.HasPrefix(strings.TrimSpace(rest), "{") {
			keys = append(keys, key)
		}
	}
	return keys
}

func isMap(f *file) bool { return f.alone && !f.isRow() && len(f.lists()) == 0 }

// readMap reads {id: result}. It goes key by key, since a map would keep only
// the last of two results for one id.
func readMap(r *reading) error {
	dec := json.NewDecoder(strings.NewReader(r.content))
	dec.UseNumber()
	if _, err := dec.Token(); err != nil {
		return err
	}
	var rows []table.Row
	line, counted := 1, 0
	for dec.More() {
		id, err := dec.Token()
		if err != nil {
			return err
		}
		at := int(dec.InputOffset())
		line, counted = line+strings.Count(r.content[counted:at], "\n"), at
		var result any
		if err := dec.Decode(&result); err != nil {
			return err
		}
		row := table.Row{Place: fmt.Sprintf("%s:%d", r.name, line)}
		if row.Values, _ = result.(map[string]any); row.Values == nil {
			row.Values = map[string]any{soleAxis: result}
		}
		row.Values[caseColumn] = id
		rows = append(rows, row)
	}
	return r.rows(rows)
}

// rows makes a cell of each row of the chosen arm.
func (r *reading) rows(rows []table.Row) error {
	if len(rows) == 0 {
		return nil
	}
	l, err := r.layout(rows)
	if err != nil {
		return err
	}
	if rows, err = r.rowsOfArm(rows, l.roles[armColumn]); err != nil {
		return err
	}
	if err := r.oneDecimalMark(rows, l.axes); err != nil {
		return err
	}
	for _, row := range rows {
		c, err := l.cell(row)
		if err == nil {
			err = r.add(row.Place, c)
		}
		if err != nil {
			return err
		}
	}
	for name, epsilon := range map[string]float64{cell.Tokens: 1, cell.Cost: 1e-6, cell.Seconds: 1e-3} {
		r.axes[name] = verdict.Axis{Better: "lower", Epsilon: epsilon}
	}
	return nil
}

func (r *reading) rowsOfArm(rows []table.Row, column string) ([]table.Row, error) {
	if column == "" {
		return rows, nil
	}
	var names []string
	byArm := map[string][]table.Row{}
	for _, row := range rows {
		name := strings.TrimSpace(spell(row.Values[column]))
		if name == "" {
			return nil, fault.At(row.Place, "the row has no %s", column).Hint("name the arm in every row")
		} else if byArm[name] == nil {
			names = append(names, name)
		}
		byArm[name] = append(byArm[name], row)
	}
	arm, err := r.arm(names)
	return byArm[arm], err
}

func (l *layout) cell(row table.Row) (Cell, error) {
	field := func(role string) string {
		if l.roles[role] == "" {
			return ""
		}
		return strings.TrimSpace(spell(row.Values[l.roles[role]]))
	}
	c := newCell(field(caseColumn), 1)
	if c.CaseID == "" {
		return c, fault.At(row.Place, "the row has no %s", l.roles[caseColumn]).Hint("give every row an id, and remove a row of totals")
	}
	if totals[tidy(c.CaseID)] && row.Place == l.last {
		return c, fault.At(row.Place, "the last row is named %q, and would count as a case", c.CaseID).Hint("remove the row of totals, or give that case another id")
	}
	if l.roles[seedColumn] != "" {
		seed, known := written(field(seedColumn))
		if !known || seed != math.Trunc(seed) || math.Abs(seed) > 1<<53 {
			return c, fault.At(row.Place, "%s is %q, which is not a whole number", l.roles[seedColumn], field(seedColumn)).Hint("number each case's repeats 1, 2, 3")
		}
		c.Seed = int(seed)
	}
	if question := field(questionColumn); question != "" {
		c.Question = fingerprint(text.Squeeze(question))
	}
	if x, known := number(field(errorColumn)); !isBlank(field(errorColumn)) && tidy(field(errorColumn)) != "none" && (!known || x != 0) {
		c.Reason = "error: " + text.Head(field(errorColumn), 200)
		return c, nil
	}
	for _, axis := range slices.Sorted(maps.Keys(l.axes)) {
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

var totals = map[string]bool{"total": true, "totals": true, "grand total": true, "sum": true, "mean": true, "average": true, "avg": true, "overall": true}

// oneDecimalMark refuses 1.234 in a table that elsewhere writes 0,5, or whose
// semicolons suggest that it would and which never writes 0.5.
func (r *reading) oneDecimalMark(rows []table.Row, axes map[string]string) (doubt error) {
	commas, points, names := false, false, slices.Sorted(maps.Keys(axes))
	for _, row := range rows {
		for _, axis := range names {
			s, _ := row.Values[axes[axis]].(string)
			if s = tidy(s); !oneGroup.MatchString(s) {
				commas = commas || decimalComma.MatchString(s) || pointGroups.MatchString(s)
				points = points || plainNumber.MatchString(s) && strings.Contains(s, ".")
			} else if doubt == nil {
				doubt = ambiguous(row.Place, axis, s)
			}
		}
	}
	if commas || !points && !r.isJSON() && strings.Count(r.content, ";") > len(rows) && strings.Count(r.content, ",") <= len(rows) {
		return doubt
	}
	return nil
}

package scene

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/answer"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// A printer makes the fingerprints of a scene's cases.
type printer struct {
	*Scene
	used []string // the columns that the scene uses
}

// fingerprint gives each case the hashes by which it will be known again after
// the ask or the checks were mended, or a column was added.
func (p printer) fingerprint() {
	views := p.views()
	if len(views) == 0 {
		return // every case has the same input, and that is enough
	}
	for _, c := range p.Cases {
		c.ValuePrints = appendPrints(c.ValuePrints, c, views)
	}
	if p.Images != "" {
		p.printWithoutCommonImages(views)
		p.printWithoutImages(views)
	}
}

// WithPrints is a copy of a case that has its fingerprints, even if its scene came from [LoadToShow].
func WithPrints(s *Scene, c *Case) *Case {
	printed := *c
	printed.ValuePrints = appendPrints(slices.Clip(c.ValuePrints), c, s.unprinted)
	return &printed
}

// appendPrints adds the hashes of a case's values in each view.
func appendPrints(prints []uint64, c *Case, views [][]string) []uint64 {
	prints = slices.Grow(prints, len(views))
	values, alike := append(make([]string, 0, 16), "values"), append(make([]string, 0, 16), "values")
	for _, view := range views {
		values, alike = values[:1], alike[:1]
		for _, column := range view {
			value, _ := c.Row.Text(column)
			value = text.Squeeze(value)
			values = append(values, value)
			alike = append(alike, inAnyFormat(value))
		}
		prints = append(prints, withImages(seal.Sum(values...), c).Short())
		if !slices.Equal(values, alike) {
			prints = append(prints, withImages(seal.Sum(alike...), c).Short())
		}
	}
	return prints
}

// inAnyFormat spells a value one way, however a file's format had it: 12.0 as 12, True as true, and JSON compactly.
// Otherwise cases that have been seen would be fresh once they were saved anew.
func inAnyFormat(value string) string {
	if structured := answer.JSON(value); structured != nil {
		return textOf(plainValue(structured))
	}
	if strings.EqualFold(value, "true") || strings.EqualFold(value, "false") {
		return strings.ToLower(value)
	}
	if strings.HasSuffix(value, "0") && decimal.MatchString(value) {
		return strings.TrimSuffix(strings.TrimRight(value, "0"), ".")
	}
	return value
}

var decimal = regexp.MustCompile(`^-?\d+\.\d+$`)

// plainValue changes a decoded value in place. It leaves out null fields, which Parquet cannot tell from absent ones.
func plainValue(value any) any {
	switch v := value.(type) {
	case json.Number:
		return json.Number(inAnyFormat(string(v)))
	case []any:
		for n, item := range v {
			v[n] = plainValue(item)
		}
	case map[string]any:
		maps.DeleteFunc(v, func(_ string, field any) bool { return field == nil })
		for key, field := range v {
			v[key] = plainValue(field)
		}
	}
	return value
}

// views are the sets of columns to hash: all of them and those that the scene uses, each with
// and without the columns that never vary. A set that does not shape the input is left out.
func (p printer) views() (views [][]string) {
	first := p.Cases[0].Row
	unusedID := func(column string) bool { return column == "id" && !slices.Contains(p.used, "id") }
	constant := func(column string) bool {
		value, _ := first.Text(column)
		return !slices.ContainsFunc(p.Cases, func(c *Case) bool {
			other, _ := c.Row.Text(column)
			return other != value
		})
	}
	all := without(first.Columns(), unusedID)
	for _, view := range [][]string{all, p.used, without(all, constant), without(p.used, constant)} {
		known := slices.ContainsFunc(views, func(earlier []string) bool { return slices.Equal(earlier, view) })
		if !known && p.shapesInput(view) {
			views = append(views, view)
		}
	}
	return views
}

// shapesInput reports whether some column of a view, or a used part of one, has a say in what an arm is asked.
func (p printer) shapesInput(view []string) bool {
	return slices.ContainsFunc(view, func(column string) bool {
		return p.Setting.shapedBy(column) || slices.ContainsFunc(p.used, func(name string) bool {
			return strings.HasPrefix(name, column+".") && p.Setting.shapedBy(name)
		})
	})
}

func without(columns []string, unwanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(columns), unwanted)
}

// rowsAsFirstRead returns a function that gives the i-th of so many rows as the first release read it.
// Only the inline cases of a YAML spec can differ.
func (l loader) rowsAsFirstRead(count int) func(i int, row table.Row) table.Row {
	var rows []table.Row
	if from := l.AsFirstRead().Cases; from != nil && l.HasCases() && from.Inline != l.Scene.Scene.Cases.Inline {
		rows, _ = table.ParseJSON(from.Place, from.Inline, table.Options{}) // what does not parse was never played
	}
	return func(i int, row table.Row) table.Row {
		if len(rows) != count {
			return row
		}
		return rows[i]
	}
}

// firstReadPrints has the print of a case's input as the first release asked it, if that was otherwise.
// A case that was played then has been seen, though it is now asked as it is written.
func (l loader) firstReadPrints(c *Case, row table.Row) []uint64 {
	calls, results := countCalls(c.History)
	misread := calls > 0 || row.Values != nil && hashRow(row) != c.RowHash
	if !misread || results > 0 || len(c.Images) > 0 { // that release refused a result, and had no images
		return nil
	}
	former, err := l.newCase(row, true)
	if err != nil || former.InputHash == c.InputHash {
		return nil
	}
	return []uint64{former.InputHash.Short()}
}

package caselist

import (
	"slices"
	"strings"
)

// A Field is what a case has in one of its own columns.
type Field struct{ Name, Value string }

// Differing reads, by row, the columns that tell a few pairs' cases apart.
// It leaves out what all of them have, what is blank, and what only repeats the id.
func (t *Table) Differing(pairs []Pair) (map[int][]Field, error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	fields := map[int][]Field{}
	for _, p := range pairs {
		fields[p.Row] = nil
	}
	holders := map[Field]int{}
	err := t.eachDescribed(func(row int, names []string, value func(int) string) {
		if _, wanted := fields[row]; !wanted {
			return
		}
		for i, name := range names {
			if f := (Field{name, strings.Clone(value(i))}); f.Value != "" && f.Value != t.Cases[row].ID {
				fields[row] = append(fields[row], f)
				holders[f]++
			}
		}
	})
	for row := range fields {
		fields[row] = slices.DeleteFunc(fields[row], func(f Field) bool { return holders[f] == len(fields) })
	}
	return fields, err
}

package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// fingerprint gives each case the hashes by which it will be known again after
// the ask or the checks were mended, or a column was added: of all its values
// and of those that the scene uses, with and without the columns that never vary.
func (s *Scene) fingerprint(used []string) {
	shaping := slices.Concat(s.ask.columns, s.setupColumns)
	if len(shaping) == 0 && (s.World == nil || !s.HasCases()) {
		return // every case has the same input, and that is enough
	}
	first := s.Cases[0].Row
	all := slices.DeleteFunc(slices.Clone(first.Columns()), func(column string) bool { return column == "id" && !slices.Contains(used, "id") })
	constant := func(column string) bool {
		value, _ := first.Text(column)
		return !slices.ContainsFunc(s.Cases, func(c *Case) bool { other, _ := c.Row.Text(column); return other != value })
	}
	var views [][]string
	for _, view := range [][]string{all, used, slices.DeleteFunc(slices.Clone(all), constant), slices.DeleteFunc(slices.Clone(used), constant)} {
		asked := slices.ContainsFunc(shaping, func(column string) bool { return slices.Contains(view, column) })
		if (asked || s.World != nil && len(view) > 0) && !slices.ContainsFunc(views, func(known []string) bool { return slices.Equal(known, view) }) {
			views = append(views, view)
		}
	}
	values := []string{"values"}
	for _, c := range s.Cases {
		c.ValuePrints = make([]uint64, 0, len(views))
		for _, view := range views {
			values = values[:1]
			for _, column := range view {
				value, _ := c.Row.Text(column)
				values = append(values, text.Squeeze(value))
			}
			c.ValuePrints = append(c.ValuePrints, seal.Sum(values...).Short())
		}
	}
}

package caselist

// Cells counts one arm's cells in one case: one for each seed.
type Cells struct{ Played, Failed, Lost int32 }

// A Score is how one arm did in one case, on one axis.
type Score struct {
	Cells
	// Mean is over the Scored cells.
	// On a bounded axis one that failed counts as the worst, so that it shows as a setback.
	Mean   float64
	Scored int32
	// Measured is set if the axis applies to the case, even if no cell got a score.
	Measured bool
}

// Known reports whether there is a mean.
func (s Score) Known() bool { return s.Scored > 0 }

func (s *Score) take(from sum) {
	s.Measured = from.measured
	s.Scored = from.scored
	if s.Known() {
		s.Mean = from.total / float64(from.scored)
	}
}

// A sum adds up a case's scores over its seeds.
type sum struct {
	total    float64
	scored   int32
	measured bool
}

func (s *sum) add(value float64) {
	s.total += value
	s.scored++
}

// A column has a value for each row. It holds only the stretch that was set, as an axis may belong to one scene.
type column[T any] struct {
	first  int
	values []T
}

func (c *column[T]) at(row int) (value T) {
	if i := row - c.first; 0 <= i && i < len(c.values) {
		return c.values[i]
	}
	return value
}

// reach gives a row's value to be changed. The row may not come before the first that was reached.
func (c *column[T]) reach(row int) *T {
	if c.values == nil {
		c.first = row
	}
	if more := row - c.first + 1 - len(c.values); more > 0 {
		c.values = append(c.values, make([]T, more)...)
	}
	return &c.values[row-c.first]
}

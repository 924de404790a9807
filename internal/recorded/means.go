package recorded

// ownMeans gives the means that the source itself would report.
type ownMeans struct {
	declared, sums map[string]float64
	counts         map[string]int
}

func newOwnMeans() ownMeans {
	return ownMeans{declared: map[string]float64{}, sums: map[string]float64{}, counts: map[string]int{}}
}

// declare keeps a mean that the source states. Without one, it is worked out from the cells.
func (m ownMeans) declare(axis string, mean float64) { m.declared[axis] = mean }

// count takes a cell's scores, whether or not the cell is then left out.
func (m ownMeans) count(scores map[string]float64) {
	for axis, x := range scores {
		m.sums[axis] += x
		m.counts[axis]++
	}
}

// of needs an axis on which some cell has a score.
func (m ownMeans) of(axis string) float64 {
	if mean, stated := m.declared[axis]; stated {
		return mean
	}
	return m.sums[axis] / float64(m.counts[axis])
}

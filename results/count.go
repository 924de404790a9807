package results

// CountCells counts the cells that a journal has, without reading them. It leaves Planned at 0.
func CountCells(j *Journal) (c Cells) {
	for _, e := range j.cells.entries {
		switch {
		case e.done:
			c.Done++
		case e.settled:
			c.Failed++
		default:
			c.Lost++
		}
	}
	return c
}

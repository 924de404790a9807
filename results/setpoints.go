package results

// Vouch notes that these setpoints have passed.
func (j *Journal) Vouch(setpoints []string) error {
	nothingSincePassed := j.Setpoints != nil && j.passedEnd == j.dataEnd
	if len(setpoints) == 0 || nothingSincePassed {
		return nil
	}
	return j.Add(entryOf(line{Passed: setpoints}))
}

// Unvouched lists the cells that were done, or failed, since the setpoints last passed.
func (j *Journal) Unvouched() (cells []Key) {
	if j.Setpoints == nil {
		return nil
	}
	return j.cells.settledSince(j.passedEnd)
}

// Doubt turns cells into lost ones, as a setpoint was red after they were played.
func (j *Journal) Doubt(cells []Key) error { return j.Add(entryOf(line{Doubt: cells})) }

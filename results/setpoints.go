package results

import "github.com/masterwork/masterwork/internal/cell"

// Vouch notes that these setpoints are green.
func (j *Journal) Vouch(setpoints []string) error {
	if len(setpoints) == 0 || j.Setpoints != nil && j.vouched == j.data {
		return nil
	}
	return j.add(line{Green: setpoints})
}

// Unvouched lists the cells that were done, or failed, since setpoints were last green.
func (j *Journal) Unvouched() (cells []cell.Key) {
	name := func(n int32) string { return string(j.names.Bytes(n)) }
	for p, e := range j.cells {
		if j.Setpoints != nil && e.settled && e.playAt >= j.vouched {
			cells = append(cells, cell.Key{Arm: name(p.arm), Scene: name(p.scene), CaseID: name(p.caseID), Seed: p.seed})
		}
	}
	return cells
}

// Doubt turns cells into lost ones, as a setpoint was red after they were played.
func (j *Journal) Doubt(cells []cell.Key) error { return j.add(line{Doubt: cells}) }

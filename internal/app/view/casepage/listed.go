package casepage

import (
	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/verdict"
)

// A listedCase is a case as the list of a run's cases has it: each arm's scores and stamps, and no text.
type listedCase struct {
	table *caselist.Table
	// rows has one, or in a scene without cases one for each seed.
	rows []int
}

// readListed is nil for a run that has not ended, or whose Arrow files cannot be read. Its journal then serves.
func readListed(run *catalog.Run, key caseKey) *listedCase {
	if run.Open() {
		return nil
	}
	table, err := readTable(run, key)
	if err != nil {
		return nil
	}
	listed := &listedCase{table: table}
	for row, c := range table.Cases {
		if c.Scene == key.sceneName && c.ID == key.id {
			listed.rows = append(listed.rows, row)
		}
	}
	return listed
}

func readTable(run *catalog.Run, key caseKey) (*caselist.Table, error) {
	if key.id == "" {
		// Each seed is a case there, and only the files say which seeds the run had.
		return caselist.Read(run.Dir, run.Record)
	}
	return caselist.ReadCase(run.Dir, run.Record, caselist.Case{Scene: key.sceneName, ID: key.id})
}

func (c *listedCase) armNames() []string { return c.table.Arms }

func (c *listedCase) score(arm string, axis verdict.Axis) (total caselist.Score) {
	scores := c.table.Scores(arm, axis.Name)
	for _, row := range c.rows {
		total = total.Plus(scores(row))
	}
	return total
}

func (c *listedCase) stamps(arm string, axis verdict.Axis) []string {
	return c.table.Stamps(arm, axis.Name)
}

package casepage

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// readFromArrow stands in for a journal that is damaged or gone.
// It scans every row, and passes over a file that is gone.
func readFromArrow(dir string, key caseKey) (*storedCase, error) {
	c := &storedCase{plays: map[cell.Key]*cell.Play{}}
	if err := eachRowOf(dir, store.CellsFile, key, c.addCell); err != nil {
		return nil, err
	}
	if err := eachRowOf(dir, store.ScoresFile, key, c.addScore); err != nil {
		return nil, err
	}
	return c, eachRowOf(dir, store.EventsFile, key, c.addEvent)
}

// eachRowOf visits one case's rows of a file, which are in the order of their seeds.
func eachRowOf(dir, file string, key caseKey, visit func(cell.Key, arrowfile.Row)) error {
	const hint = "restore it from a copy"
	path := filepath.Join(dir, file)
	if !disk.Exists(path) {
		return nil
	}
	_, err := arrowfile.Each(path, results.Format, hint, func(row arrowfile.Row) {
		if row.Words("case_id") == key.id && row.Words("scene") == key.sceneName {
			visit(cell.Key{Arm: row.Words("arm"), Scene: key.sceneName, CaseID: key.id, Seed: row.Whole("seed")}, row)
		}
	})
	return err
}

func (c *storedCase) addCell(key cell.Key, row arrowfile.Row) {
	play := &cell.Play{
		Key:     key,
		Status:  cell.Status(row.Words("status")),
		Reason:  row.Words("reason"),
		Text:    row.Words("text"),
		Changes: row.Words("changes"),
		Images:  row.List("images"),
	}
	c.plays[key] = play
	c.outcomes = append(c.outcomes, outcome{Key: key, status: play.Status})
	switch {
	case c.hasArm(key.Arm):
	case key.Arm == specs.Incumbent:
		c.arms = slices.Insert(c.arms, 0, results.Arm{Name: key.Arm})
	default:
		c.arms = append(c.arms, results.Arm{Name: key.Arm})
	}
}

func (c *storedCase) addScore(key cell.Key, row arrowfile.Row) {
	if o := c.find(key.Arm, key.Seed); o != nil {
		o.scores = append(o.scores, cell.Score{
			Axis: row.Words("axis"), Value: row.Number("value"), Label: row.Words("label"), Why: row.Words("reason"),
		})
	}
}

func (c *storedCase) addEvent(key cell.Key, row arrowfile.Row) {
	if play := c.plays[key]; play != nil {
		play.Events = append(play.Events, cell.Event{
			Role: row.Words("role"), Type: row.Words("type"), Tool: row.Words("tool"), Content: row.Words("content"),
			Tokens: row.Number("tokens"), Seconds: row.Number("seconds"),
		})
	}
}

package improve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

const cellsShown = 5

// failures draws some of an entrant's cells that fell short, and spells each for the proposer.
func (t *terms) failures(e *entrant, draw uint64) (shown []string, err error) {
	journal, err := results.ReadJournal(e.dir)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	keys, err := t.drawCells(journal, draw)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return nil, errFlawless
	}
	for _, key := range keys {
		play, scores, err := journal.Cell(key)
		if err != nil {
			return nil, err
		}
		shown = append(shown, proposer.Show(t.dev.Scenes, t.axes, play, scores))
	}
	return shown, nil
}

// drawCells takes first from the cells that fell short. With a cost among the axes, every cell could do better.
func (t *terms) drawCells(journal *results.Journal, draw uint64) (keys []cell.Key, err error) {
	// passed puts a cell after all that did not.
	const passed = 1 << 63
	type pick struct {
		key  cell.Key
		rank uint64
	}
	var picks []pick
	costly := slices.ContainsFunc(t.axes, verdict.Axis.Unbounded)
	err = journal.Each(func(play cell.Play, scores []cell.Score) error {
		short := proposer.FellShort(t.axes, play, scores)
		if !short && !costly {
			return nil
		}
		// A play's own strings would keep its whole line in memory.
		key := play.Key
		key.Arm, key.Scene, key.CaseID = strings.Clone(key.Arm), strings.Clone(key.Scene), strings.Clone(key.CaseID)
		rank := seal.Sum(strconv.FormatUint(draw, 10), key.String()).Short() >> 1
		if !short {
			rank |= passed
		}
		picks = append(picks, pick{key, rank})
		return nil
	})
	slices.SortFunc(picks, func(a, b pick) int { return cmp.Compare(a.rank, b.rank) })
	for _, p := range picks[:min(len(picks), cellsShown)] {
		keys = append(keys, p.key)
	}
	return keys, err
}

package casepage

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// An outcome is a cell without its texts.
type outcome struct {
	cell.Key
	status cell.Status
	scores []cell.Score
}

// cell takes nil for one that was not played.
func (o *outcome) cell() caselist.Cell {
	if o == nil {
		return caselist.Cell{}
	}
	return caselist.Cell{Status: o.status, Scores: o.scores}
}

// A storedCase is what a run's folder holds of one case. Close it.
type storedCase struct {
	// arms has the incumbent first. Without a journal, only their names are known.
	arms []results.Arm
	// outcomes are in the order of their seeds. None lies past a stop.
	outcomes []outcome

	journal *results.CaseJournal
	// noJournal says why there is none. The plays are then those of the Arrow files.
	noJournal error
	plays     map[cell.Key]*cell.Play
}

// readCase takes a case from the journal, or else from the Arrow files, which hold less.
func readCase(dir string, key caseKey) (*storedCase, error) {
	c, err := readFromJournal(dir, key)
	if err == nil || !disk.Exists(filepath.Join(dir, store.CellsFile)) {
		return c, err
	}
	c, unread := readFromArrow(dir, key)
	if unread != nil {
		return nil, errors.Join(err, unread)
	}
	c.noJournal = err
	return c, nil
}

func readFromJournal(dir string, key caseKey) (*storedCase, error) {
	path := filepath.Join(dir, store.JournalFile)
	gone := fault.At(text.Path(path), "the journal is gone").
		Hint("restore it from a copy; masterwork log still shows how the run ended")
	if !disk.Exists(path) {
		return nil, gone
	}
	journal, err := results.ReadCase(dir, key.sceneName, key.id)
	if err != nil {
		return nil, err
	}
	if len(journal.Arms) == 0 {
		return nil, errors.Join(gone, journal.Close())
	}
	c := &storedCase{arms: journal.Arms, journal: journal}
	err = journal.Each(func(play cell.Play, scores []cell.Score) error {
		c.outcomes = append(c.outcomes, outcomeOf(&play, key, scores))
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	return c, nil
}

// outcomeOf copies each string, or it would keep the whole play in memory.
func outcomeOf(play *cell.Play, key caseKey, scores []cell.Score) outcome {
	for i := range scores {
		s := &scores[i]
		s.Axis, s.Why, s.Label = strings.Clone(s.Axis), strings.Clone(s.Why), strings.Clone(s.Label)
	}
	return outcome{
		Key:    cell.Key{Arm: strings.Clone(play.Arm), Scene: key.sceneName, CaseID: key.id, Seed: play.Seed},
		status: cell.Status(strings.Clone(string(play.Status))),
		scores: scores,
	}
}

func (c *storedCase) close() {
	if c.journal != nil {
		_ = c.journal.Close() // it was only read
	}
}

// play reads all of a cell.
func (c *storedCase) play(o *outcome) (cell.Play, error) {
	if c.journal == nil {
		return *c.plays[o.Key], nil
	}
	play, _, err := c.journal.Cell(o.Key)
	return play, err
}

// find returns nil for a cell that was not played.
func (c *storedCase) find(arm string, seed int) *outcome {
	i, _ := slices.BinarySearchFunc(c.outcomes, seed, func(o outcome, seed int) int { return o.Seed - seed })
	for ; i < len(c.outcomes) && c.outcomes[i].Seed == seed; i++ {
		if c.outcomes[i].Arm == arm {
			return &c.outcomes[i]
		}
	}
	return nil
}

// ofArm are an arm's cells, on all seeds.
func (c *storedCase) ofArm(arm string) (outcomes []*outcome) {
	for i := range c.outcomes {
		if c.outcomes[i].Arm == arm {
			outcomes = append(outcomes, &c.outcomes[i])
		}
	}
	return outcomes
}

func (c *storedCase) seeds() (seeds []int) {
	for _, o := range c.outcomes {
		seeds = append(seeds, o.Seed)
	}
	return slices.Compact(seeds)
}

func (c *storedCase) armNames() (names []string) {
	for _, a := range c.arms {
		names = append(names, a.Name)
	}
	return names
}

func (c *storedCase) hasArm(name string) bool { return slices.Contains(c.armNames(), name) }

// arm needs the name of one that the run has.
func (c *storedCase) arm(name string) results.Arm { return c.arms[slices.Index(c.armNames(), name)] }

package results

// A CaseJournal is the part of a journal that is about one case. Close it.
type CaseJournal struct {
	// Arms are all of the run's, with the incumbent first. There are none if the journal is empty.
	Arms []Arm

	// journal lacks the lines of every other case, so its sums and counts are not the run's.
	journal *Journal
}

// ReadCase is [ReadJournal] for one case, and is many times quicker in a large run.
// It may not notice damage in the lines of other cases.
func ReadCase(dir, scene, id string) (*CaseJournal, error) {
	j, err := readCases(dir, someCases{{scene, id}: true})
	if err != nil {
		return nil, err
	}
	c := &CaseJournal{journal: j}
	if j.Header != nil {
		c.Arms = j.Header.Arms
	}
	return c, nil
}

// Each visits the case's cells in the order of their seeds. It leaves out those that are [PastStop].
func (c *CaseJournal) Each(visit func(Play, []Score) error) error {
	pastStop := PastStop(c.journal)
	return c.journal.Each(func(play Play, scores []Score) error {
		if pastStop[play.Key] {
			return nil
		}
		return visit(play, scores)
	})
}

// Cell reads one of them again.
func (c *CaseJournal) Cell(key Key) (Play, []Score, error) { return c.journal.Cell(key) }

// Close releases the file.
func (c *CaseJournal) Close() error { return c.journal.Close() }

package ablate

import "slices"

// A chooser finds sections that can go together. Two may each be needless only while the other stays.
type chooser struct {
	// try plays the incumbent without a set of sections that it has not been asked about.
	try func(without []int) (Trial, error)
	// known are the trials so far.
	known []Trial
	// chosen is the largest set yet whose loss was shown within the margin.
	chosen Trial
}

// add takes as many more sections as can go beside those that are chosen, the first in the list first.
// It tries them all at once, and then by halves, so one pair among many costs few trials.
func (c *chooser) add(sections []int) error {
	if len(sections) == 0 {
		return nil
	}
	trial, err := c.trialOf(slices.Sorted(slices.Values(slices.Concat(c.chosen.Without, sections))))
	if err != nil {
		return err
	}
	if trial.Finding.MayGo() {
		c.chosen = trial
		return nil
	}
	if len(sections) == 1 {
		return nil
	}
	middle := len(sections) / 2
	if err := c.add(sections[:middle]); err != nil {
		return err
	}
	return c.add(sections[middle:])
}

func (c *chooser) trialOf(without []int) (Trial, error) {
	if i := slices.IndexFunc(c.known, func(t Trial) bool { return slices.Equal(t.Without, without) }); i >= 0 {
		return c.known[i], nil
	}
	trial, err := c.try(without)
	c.known = append(c.known, trial)
	return trial, err
}

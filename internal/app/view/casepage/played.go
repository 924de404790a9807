package casepage

import (
	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A playedCase is a case of a run that played it. Close it.
type playedCase struct {
	address
	*storedCase
	runAxes
	// listed is nil unless the run has its Arrow files.
	listed *listedCase
	// scene is nil unless the spec still has it as the run did.
	scene *scene.Scene
}

// An unplayedError says that a run has not played a case.
type unplayedError struct {
	error
	run *catalog.Run
}

// openCase may be called only for a run whose cases are not withheld.
func openCase(at address) (*playedCase, error) {
	// In a large run each of the two takes a while.
	listed := make(chan *listedCase, 1)
	go func() { listed <- readListed(at.run, at.caseKey) }()
	stored, err := readCase(at.run.Dir, at.caseKey)
	if err != nil {
		return nil, err
	}
	if len(stored.outcomes) == 0 {
		stored.close()
		// The same is said of a case that a gate keeps back, so that an address tells nothing of those.
		const unplayed = "has played no case %s in a scene %s"
		err := fault.At(at.run.Name, unplayed, text.Excerpt(at.id), text.Excerpt(at.sceneName)).
			Hint("the run's page lists the cases that it has played")
		return nil, web.NotFound(unplayedError{err, at.run})
	}
	return &playedCase{address: at, storedCase: stored, runAxes: axesOf(at), listed: <-listed}, nil
}

// seedScore counts one cell as the list of a run's cases does.
func (c *playedCase) seedScore(arm string, axis verdict.Axis, seed int) caselist.Score {
	incumbent := c.arms[0].Name
	score := caselist.SeedScore(axis, c.find(arm, seed).cell(), c.find(incumbent, seed).cell())
	if axis.Pairwise && arm == incumbent {
		return caselist.Score{Cells: score.Cells, Measured: score.Measured}
	}
	return score
}

func (c *playedCase) score(arm string, axis verdict.Axis) (total caselist.Score) {
	for _, o := range c.ofArm(arm) {
		total = total.Plus(c.seedScore(arm, axis, o.Seed))
	}
	return total
}

// stamps are the arm's own, which the Arrow files have. Without those, they are all of the run's.
func (c *playedCase) stamps(arm string, axis verdict.Axis) []string {
	if c.listed != nil {
		return c.listed.stamps(arm, axis)
	}
	return stamp.OnAxis(axis.Kind, c.run.Outline.Stamps)
}

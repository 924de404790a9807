package casepage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// mostSeeds is how many seeds are offered, around the one that is shown.
const mostSeeds = 40

// A selection is the arms and the seed that a page shows.
type selection struct {
	request *web.Request
	// arms has one or two. acrossRuns is set if the address named a run for the second.
	arms       []armIn
	acrossRuns bool
	seed       int
}

// An armIn is an arm in one run's case.
type armIn struct {
	*playedCase
	name string
}

// choose reads the address. It has the second source only if it names another run.
func choose(r *web.Request, sources []*playedCase) (*selection, error) {
	own := sources[0]
	s := &selection{request: r, acrossRuns: len(sources) > 1}
	incumbent, arm := own.arms[0].Name, nameIn(r, "arm")
	if s.acrossRuns {
		other := sources[1]
		s.arms = []armIn{{own, cmp.Or(arm, incumbent)}, {other, cmp.Or(nameIn(r, "with_arm"), other.arms[0].Name)}}
	} else {
		if arm == "" || arm == incumbent {
			arm = firstCandidate(own)
		}
		s.arms = slices.Compact([]armIn{{own, incumbent}, {own, arm}})
	}
	for _, a := range s.arms {
		if !a.hasArm(a.name) {
			return nil, web.NotFound(fault.At(a.run.Name, "has no arm named %s", text.Excerpt(a.name)).
				Hint("%s", text.Suggest(a.name, a.armNames())))
		}
	}

	if r.Param("seed") == "" {
		s.seed = s.worstSeed()
		return s, nil
	}
	seed, err := strconv.Atoi(r.Param("seed"))
	if err != nil || !slices.Contains(s.seeds(), seed) {
		return nil, web.NotFound(fault.New("this case was not played with the seed %s", text.Excerpt(r.Param("seed"))).
			Hint("take the seed out of the address; the page then lists them"))
	}
	s.seed = seed
	return s, nil
}

// firstCandidate is the one that the gate chose, or else the first that played the case, or else the incumbent.
func firstCandidate(c *playedCase) string {
	names := c.armNames()[1:]
	if record := c.run.Record; record != nil {
		names = slices.Insert(names, 0, record.Chosen)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return len(c.ofArm(name)) > 0 }); i >= 0 {
		return names[i]
	}
	return c.arms[0].Name
}

func (s *selection) first() armIn { return s.arms[0] }
func (s *selection) last() armIn  { return s.arms[len(s.arms)-1] }

func (s *selection) seeds() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.first().seeds(), s.last().seeds()))))
}

// worstSeed is the first on which the second arm fell furthest behind, since that is what a reader comes for.
func (s *selection) worstSeed() int {
	axes := s.mainAxes()
	gainsOn := func(seed int) (gains []float64) {
		for _, axis := range axes {
			gains = append(gains, s.pair(axis, seed).Gain)
		}
		return gains
	}
	return slices.MinFunc(s.seeds(), func(a, b int) int { return slices.Compare(gainsOn(a), gainsOn(b)) })
}

func (s *selection) mainAxes() []verdict.Axis { return s.first().mainAxes(s.first()) }

// pair is the two arms' scores with one seed.
func (s *selection) pair(axis verdict.Axis, seed int) caselist.Pair {
	before := s.first().seedScore(s.first().name, axis, seed)
	after := s.last().seedScore(s.last().name, axis, seed)
	switch {
	case axis.Pairwise && s.acrossRuns:
		// The shares of the votes were won against different replies, so neither is a gain on the other.
		return caselist.Pair{Before: before, After: after}
	case axis.Pairwise:
		before = caselist.RestOfVotes(before, after)
	}
	return caselist.NewPair(0, before, after, axis)
}

// choices are links to the other arms or seeds, with their scores on one axis.
type choices struct {
	All []choice
	// Caption says what the scores are.
	Caption string
	Stamps  []string
}

type choice struct {
	Name, Scores, Link string
	Current            bool
	// Stamps are those that the other choices do not all have.
	Stamps []string
}

// armChoices is empty unless the run has several candidates.
func (s *selection) armChoices() (c choices) {
	own := s.first()
	if s.acrossRuns || len(own.arms) <= 2 {
		return c
	}
	axis, candidates := s.choiceAxis(), own.armNames()[1:]
	shared, ownStamps := partStamps(own, candidates, axis)
	c.Caption, c.Stamps = axis.Name+", by candidate", shared
	for _, name := range candidates {
		c.All = append(c.All, choice{
			Name:    name,
			Scores:  summarize(own.score(name, axis), axis),
			Stamps:  ownStamps[name],
			Link:    s.request.With("arm", name),
			Current: name == s.last().name,
		})
	}
	return c
}

// seedChoices is empty unless the case has several seeds.
func (s *selection) seedChoices() (c choices) {
	seeds := s.seeds()
	if len(seeds) == 1 {
		return c
	}
	axis := s.choiceAxis()
	c.Caption = axis.Name + ", by seed"
	for _, a := range s.arms {
		c.Stamps = text.AppendNew(c.Stamps, stampsOn(a, a.name, axis)...)
	}
	if len(seeds) > mostSeeds {
		c.Caption += " (" + strconv.Itoa(mostSeeds) + " of " + text.Count(len(seeds), "seed") + ")"
		from := min(max(slices.Index(seeds, s.seed)-mostSeeds/2, 0), len(seeds)-mostSeeds)
		seeds = seeds[from : from+mostSeeds]
	}
	for _, seed := range seeds {
		pair := s.pair(axis, seed)
		scores := []string{summarize(pair.Before, axis), summarize(pair.After, axis)}[:len(s.arms)]
		c.All = append(c.All, choice{
			Name:    "seed " + strconv.Itoa(seed),
			Scores:  strings.Join(scores, " → "),
			Link:    s.request.With("seed", seed),
			Current: seed == s.seed,
		})
	}
	return c
}

// choiceAxis is the one whose scores the choices show.
func (s *selection) choiceAxis() verdict.Axis {
	return append(s.mainAxes(), s.first().axis(cell.Tokens))[0]
}

package casepage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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
	query := r.URL.Query() // not trimmed, as an arm's name may end in a space
	incumbent, arm := own.arms[0].Name, query.Get("arm")
	if s.acrossRuns {
		other := sources[1]
		s.arms = []armIn{{own, cmp.Or(arm, incumbent)}, {other, cmp.Or(query.Get("with_arm"), other.arms[0].Name)}}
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
	axes := s.first().mainAxes()
	gainsOn := func(seed int) (gains []float64) {
		for _, axis := range axes {
			before, _ := s.values(axis, seed)
			gains = append(gains, gain(axis, before, countedOn(s.last().find(s.last().name, seed), axis)))
		}
		return gains
	}
	return slices.MinFunc(s.seeds(), func(a, b int) int { return slices.Compare(gainsOn(a), gainsOn(b)) })
}

// values are the two arms' scores on a seed. Under prefer, the incumbent has the rest of the votes.
func (s *selection) values(axis verdict.Axis, seed int) (before, after *float64) {
	before = valueOn(s.first().find(s.first().name, seed), axis.Name)
	after = valueOn(s.last().find(s.last().name, seed), axis.Name)
	if axis.Pairwise && after != nil && !s.acrossRuns {
		before = new(1 - *after)
	}
	return before, after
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
}

// armChoices is empty unless the run has several candidates.
func (s *selection) armChoices() (c choices) {
	own := s.first()
	if s.acrossRuns || len(own.arms) <= 2 {
		return c
	}
	axis := s.captioned(&c, ", by candidate")
	for _, name := range own.armNames()[1:] {
		c.All = append(c.All, choice{
			Name:    name,
			Scores:  summarize(own.ofArm(name), axis),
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
	axis := s.captioned(&c, ", by seed")
	if len(seeds) > mostSeeds {
		c.Caption += " (" + strconv.Itoa(mostSeeds) + " of " + text.Count(len(seeds), "seed") + ")"
		from := min(max(slices.Index(seeds, s.seed)-mostSeeds/2, 0), len(seeds)-mostSeeds)
		seeds = seeds[from : from+mostSeeds]
	}
	for _, seed := range seeds {
		var scores []string
		for _, a := range s.arms {
			var played []*outcome
			if o := a.find(a.name, seed); o != nil {
				played = append(played, o)
			}
			scores = append(scores, summarize(played, axis))
		}
		if before, _ := s.values(axis, seed); axis.Pairwise && before != nil {
			scores[0] = spellValue(axis.Name, before)
		}
		c.All = append(c.All, choice{
			Name:    "seed " + strconv.Itoa(seed),
			Scores:  strings.Join(scores, " → "),
			Link:    s.request.With("seed", seed),
			Current: seed == s.seed,
		})
	}
	return c
}

// captioned gives some choices their caption and stamps, and returns the axis whose scores they show.
func (s *selection) captioned(c *choices, afterAxis string) verdict.Axis {
	axis := append(s.first().mainAxes(), s.first().axis(cell.Tokens))[0]
	c.Caption = axis.Name + afterAxis
	for _, a := range s.arms {
		c.Stamps = text.AppendNew(c.Stamps, a.stampsOn(axis)...)
	}
	return axis
}

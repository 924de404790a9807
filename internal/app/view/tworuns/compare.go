package tworuns

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/view/casecache"
	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A comparison is two sides whose cases are open and paired.
type comparison struct {
	*web.Request
	Pairing
	a, b *side
}

// openComparison takes two sides whose cases may be shown. Close it.
func openComparison(r *web.Request, a, b *side) (*comparison, error) {
	c := &comparison{Request: r, a: a, b: b}
	err := c.openCases()
	if err == nil {
		c.Pairing, err = pair(a, b)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *comparison) openCases() error {
	var reading errgroup.Group
	for _, s := range c.readers() {
		reading.Go(func() (err error) {
			s.cases, err = casecache.Open(s.Run)
			return err
		})
	}
	err := reading.Wait()
	if c.a.Run == c.b.Run {
		c.b.cases = c.a.cases
	}
	return err
}

// readers are the sides that open a run's cases. Two arms of one run share them.
func (c *comparison) readers() []*side {
	if c.a.Run == c.b.Run {
		return []*side{c.a}
	}
	return []*side{c.a, c.b}
}

func (c *comparison) close() {
	for _, s := range c.readers() {
		if s.cases != nil {
			s.cases.Close()
		}
	}
}

// compare takes two sides whose cases may be shown.
func compare(r *web.Request, a, b *side) (*compared, error) {
	c, err := openComparison(r, a, b)
	if err != nil {
		return nil, err
	}
	defer c.close()
	shown := &compared{Pairing: c.Pairing, OpenGates: c.Now.OpenGates(c.a.Run, c.b.Run)}
	if c.Paired == 0 {
		return shown, nil
	}
	form := casetable.NewForm(r, sideParams...)
	axis, err := c.chooseAxis(form)
	if err != nil {
		return nil, err
	}
	listing := c.listing(axis)
	shown.Unlike = c.unlike(axis.Name, listing.Pairs)
	shown.Listing, err = listing.Render(form)
	if err != nil {
		return nil, err
	}
	return shown, nil
}

const whyNotPrefer = "its scores are votes against each run's own incumbent"

// preferAxes names those of either run.
func (c *comparison) preferAxes() (names []string) {
	for _, axis := range slices.Concat(c.a.cases.Axes, c.b.cases.Axes) {
		if axis.Pairwise {
			names = text.AppendNew(names, axis.Name)
		}
	}
	return names
}

// chooseAxis offers the axes that both runs have, but for those with prefer.
func (c *comparison) chooseAxis(form *casetable.Form) (verdict.Axis, error) {
	prefer := c.preferAxes()
	if given := c.Param("axis"); slices.Contains(prefer, given) {
		form.Refuse(fault.New("%s cannot be paired, as %s", given, whyNotPrefer).
			Hint("choose another axis, or read it on each run's page"))
	}
	inB := c.b.cases.ScoredAxes()
	shared := slices.DeleteFunc(c.a.cases.ScoredAxes(), func(axis verdict.Axis) bool {
		isNamesake := func(other verdict.Axis) bool { return other.Name == axis.Name }
		return slices.Contains(prefer, axis.Name) || !slices.ContainsFunc(inB, isNamesake)
	})
	if len(shared) == 0 {
		return verdict.Axis{}, fault.New("the two runs have no axis in common that can be paired").
			Hint("choose another run, or score both with one spec, by masterwork rescore")
	}
	main := c.a.cases.MainAxis
	if !slices.Contains(shared, c.a.cases.Axis(main)) {
		main = c.b.cases.MainAxis
	}
	return c.a.cases.Axis(form.ChooseAxis(shared, main)), nil
}

func (c *comparison) listing(axis verdict.Axis) *casetable.Listing {
	l := &casetable.Listing{Cases: c.a.cases, Axis: axis, Colourless: true, Search: c.search}
	l.Links = func(row int) (string, []casetable.Link) { return c.links(row, axis.Name) }
	l.Sides = []casetable.Side{c.a.column(axis.Name), c.b.column(axis.Name)}
	l.Pairs = make([]caselist.Pair, 0, c.Paired)
	inA, inB := c.a.cases.Scores(c.a.Arm, axis.Name), c.b.cases.Scores(c.b.Arm, axis.Name)
	for row := range c.a.cases.RowsByID() {
		if c.twins[row] == unpaired {
			continue
		}
		if p := caselist.NewPair(row, inA(row), inB(c.twins[row]), axis); p.Measured() {
			l.Pairs = append(l.Pairs, p)
		}
	}
	l.Notes = []string{"Worse and better describe B compared with A, and decide nothing."}
	if left := c.Paired - len(l.Pairs); left > 0 {
		l.Notes = append(l.Notes, casetable.Unmeasured(left, axis.Name))
	}
	for _, name := range c.preferAxes() {
		l.Notes = append(l.Notes, fmt.Sprintf("The axis %s is left out, as %s.", name, whyNotPrefer))
	}
	return l
}

// search marks the rows of A's that have a phrase on either side.
func (c *comparison) search(phrase string) ([]bool, error) {
	if c.a.Run == c.b.Run {
		return c.a.cases.Search(phrase, c.a.Arm, c.b.Arm)
	}
	inA, errA := c.a.cases.Search(phrase, c.a.Arm)
	inB, errB := c.b.cases.Search(phrase, c.b.Arm)
	for row, twin := range c.twins {
		inA[row] = inA[row] || twin != unpaired && inB[twin]
	}
	return inA, cmp.Or(errA, errB)
}

// links lead to the two arms side by side, and to the case in each run.
func (c *comparison) links(row int, axis string) (string, []casetable.Link) {
	address := func(s *side, of caselist.Case, more ...any) string {
		return casetable.CaseAddress(c.Request, s.Run, of, append(more, "arm", s.Arm, "axis", axis)...)
	}
	caseA, caseB := c.a.cases.Cases[row], c.b.cases.Cases[c.twins[row]]
	inA := casetable.Link{Label: "in A", Address: address(c.a, caseA)}
	inB := casetable.Link{Label: "in B", Address: address(c.b, caseB)}
	with := []any{"with", c.b.Run.Name, "with_arm", c.b.Arm}
	if caseA != caseB {
		inB.Label = "in B, as " + text.Head(caseB.Name(), 24)
		with = append(with, "with_scene", caseB.Scene, "with_case", caseB.ID)
	}
	return address(c.a, caseA, with...), []casetable.Link{inA, inB}
}

package tworuns

import (
	"html/template"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/armdiff"
	"github.com/masterwork/masterwork/internal/app/view/casecache"
	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// sideParams say what is compared. All other parameters are filters.
var sideParams = []string{"a", "a_arm", "b", "b_arm"}

// A side is one of the two arms, as far as the address has chosen it.
type side struct {
	// Key is its run's parameter, and Letter its name on the page.
	Key, Letter string
	// Run is nil, and Arm empty, until one is chosen.
	Run *catalog.Run
	Arm string
	// Arms link to the choice of each of the run's arms.
	Arms []casetable.Link
	// Unchosen is the page's address without this side.
	Unchosen string
	// Problem is set if the address names a run or an arm that there is not.
	Problem *web.Problem

	cases *casecache.Cases
}

func readSide(r *web.Request, key string) *side {
	s := &side{Key: key, Letter: strings.ToUpper(key), Unchosen: choosing(r, key, "", "")}
	if r.Param(key) == "" {
		return s
	}
	run, err := r.Named(r.Param(key))
	if err != nil {
		s.Problem = new(web.ProblemOf(err))
		return s
	}
	s.Run, s.Arms = run, armLinks(r, key, run)
	arms, given := armsOf(run), r.URL.Query().Get(key+"_arm") // a name may end in a space
	switch {
	case slices.Contains(arms, given):
		s.Arm = given
	case given == "" && len(arms) == 1:
		s.Arm = arms[0]
	case given != "" && len(arms) > 0:
		err := fault.New("the run has no arm named %s", text.Excerpt(given)).Hint("choose %s", text.List(arms, 30))
		s.Problem = new(web.ProblemOf(err))
	}
	return s
}

// choosing is the page's address with one side changed. It drops the filters, which another run may not have.
func choosing(r *web.Request, key, run, arm string) string {
	var params []any
	for _, name := range sideParams {
		params = append(params, name, r.URL.Query().Get(name))
	}
	return r.Link("/compare", append(params, key, run, key+"_arm", arm)...)
}

func armLinks(r *web.Request, key string, run *catalog.Run) (links []casetable.Link) {
	for _, arm := range armsOf(run) {
		links = append(links, casetable.Link{Label: arm, Address: choosing(r, key, run.Name, arm)})
	}
	return links
}

// armsOf lists the arms that have played, or that are playing. It has none of a run that people are to label.
func armsOf(run *catalog.Run) (arms []string) {
	if run.Dir == "" || run.AwaitsLabels() {
		return nil
	}
	if rec := run.Record; rec != nil && rec.Cells.Done+rec.Cells.Failed+rec.Cells.Lost > 0 {
		return display.ArmsOf(rec)
	}
	for _, arm := range store.ReadHeader(run.Dir).Arms {
		arms = append(arms, arm.Name)
	}
	return arms
}

// column is the side's in the table of cases.
func (s *side) column(axis string) casetable.Side {
	return casetable.Side{Key: s.Key, Name: s.name(), Stamps: s.cases.Stamps(s.Arm, axis)}
}

func (s *side) name() string { return s.Letter + ": " + s.Arm }

// difference takes two sides whose cases may be shown. It is empty if a journal is gone.
func difference(a, b *side) (template.HTML, error) {
	var arms []results.Arm
	for _, s := range []*side{a, b} {
		all := store.ReadHeader(s.Run.Dir).Arms
		i := slices.IndexFunc(all, func(arm results.Arm) bool { return arm.Name == s.Arm })
		if i < 0 {
			return "", nil
		}
		arms = append(arms, all[i])
	}
	return armdiff.Render(arms[0], arms[1], a.name(), b.name())
}

// sameScenes reports whether two runs are known to have had the same cases and the same checks.
func sameScenes(a, b *catalog.Run) bool {
	return a == b || a != nil && b != nil && a.Hash("scenes") != "" && a.Hash("scenes") == b.Hash("scenes")
}

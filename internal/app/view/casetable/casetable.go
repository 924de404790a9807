// Package casetable is the part of a run's page that lists its cases.
//
// Start with [Render]. A page that pairs cases in another way fills in a [Listing] of its own.
package casetable

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/casecache"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/text"
)

var (
	//go:embed listing.html
	html string
	//go:embed listing.css
	css string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site the table's style, and the way to a place in a run's list.
func Add(site *web.Site) {
	site.Style(css)
	site.Route("GET /runs/{run}"+NthPath, sendToNth)
}

// Render lists the cases of a run whose cases may be shown. The run's page puts it under the heading #cases.
func Render(r *web.Request, run *catalog.Run) (template.HTML, error) {
	cases, err := casecache.Open(run)
	if err != nil {
		return "", err
	}
	defer cases.Close()
	if len(cases.Cases) == 0 {
		return tmpl.Render("no cases", nil)
	}
	f := NewForm(r)
	return listingOf(f, run, cases).Render(f)
}

func sendToNth(w http.ResponseWriter, r *web.Request) error {
	run, err := r.Run()
	if err != nil {
		return err
	}
	if r.Withheld(run) != nil {
		SendToList(w, r)
		return nil
	}
	cases, err := casecache.Open(run)
	if err != nil {
		return err
	}
	defer cases.Close()
	f := NewForm(r)
	return listingOf(f, run, cases).SendToNth(w, f)
}

// listingOf sets the candidate that the form names beside the incumbent.
func listingOf(f *Form, run *catalog.Run, cases *casecache.Cases) *Listing {
	chosen := ""
	if run.Record != nil {
		chosen = run.Record.Chosen
	}
	candidate := f.choose("arm", "Candidate", named(withFirst(cases.Candidates(), chosen))...)
	c := cases.Compare(candidate, f.ChooseAxis(cases.ScoredAxes(), cases.MainAxis))
	l := &Listing{Cases: cases, Pairs: c.Pairs, Axis: c.Axis, Notes: leftOut(c)}
	if cases.SoFar() {
		l.Notes = append(l.Notes, "These are the cases so far. Load the page again to see more.")
	}
	l.Sides = []Side{{Key: "incumbent", Name: c.Incumbent, Stamps: cases.Stamps(c.Incumbent, c.Axis.Name)}}
	if candidate != "" {
		l.Sides = append(l.Sides, Side{Key: "candidate", Name: candidate, Stamps: cases.Stamps(candidate, c.Axis.Name)})
		if c.Axis.Pairwise { // the incumbent's score is then made from the candidate's
			l.Sides[0].Stamps = l.Sides[1].Stamps
		}
	}
	l.Search = func(phrase string) ([]bool, error) { return cases.Search(phrase, c.Incumbent, candidate) }
	l.Links = func(row int) (string, []Link) {
		return CaseAddress(f.Request, run, cases.Cases[row], "arm", candidate, "axis", c.Axis.Name), nil
	}
	return l
}

func leftOut(c *caselist.Comparison) (notes []string) {
	if c.Unmeasured > 0 {
		notes = append(notes, Unmeasured(c.Unmeasured, c.Axis.Name))
	}
	if c.Unplayed > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s that %s has not played.",
			text.Count(c.Unplayed, "case"), c.Candidate))
	}
	return notes
}

// Unmeasured is the note on the cases to which an axis does not apply.
func Unmeasured(cases int, axis string) string {
	return fmt.Sprintf("Left out: %s that %s does not measure.", text.Count(cases, "case"), axis)
}

// CaseAddress is that of a case's page, with more parameters as [web.Request.Link] takes them.
func CaseAddress(r *web.Request, run *catalog.Run, c caselist.Case, more ...any) string {
	params := []any{"scene", c.Scene, "case", c.ID}
	if c.ID == "" {
		params = append(params, "seed", c.Seed)
	}
	return r.Link(run.Address()+"/case", append(params, more...)...)
}

// Package runpage is the viewer's page of one run.
package runpage

import (
	"cmp"
	_ "embed"
	"html/template"

	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

var (
	//go:embed run.html
	html string
	//go:embed run.css
	css string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site a run's page, and the part of it that updates by itself.
func Add(site *web.Site) {
	site.Style(css)
	site.Page("GET /runs/{run}", show)
	site.Page("GET /runs/{run}/progress", showProgress)
}

// A page is all that run.html shows.
type page struct {
	*web.Request
	Run *catalog.Run
	// Findings is nil for a run that has no record.
	Findings *report.Findings
	// Live is nil for a run that has its verdict.
	Live *live
	// ShowsNumbers is set for a run that has a verdict.
	ShowsNumbers bool
	// Blind is set while nothing may hint at how an arm speaks.
	Blind       bool
	Differences []difference
	// One of these three stands under the heading of the cases.
	Withheld *web.Notice
	Problem  *web.Problem
	Cases    template.HTML
}

func show(r *web.Request) (*web.Page, error) {
	run, err := r.Run()
	if err != nil {
		return nil, err
	}
	if run.Unread != nil {
		return nil, run.Unread
	}
	p := &page{Request: r, Run: run, Live: newLive(r, run), Withheld: r.Withheld(run)}
	p.Blind = p.Withheld != nil && p.Withheld.Waiting != nil
	if run.Record != nil {
		p.Findings = report.NewFindings(&report.Run{Record: run.Record, Notes: r.Now.Notes(run)})
		p.Findings.FoldIncidentals()
		p.ShowsNumbers = !run.Record.Verdict.Held()
	}
	if !p.Blind && run.Dir != "" {
		p.Differences = differences(run)
	}
	if p.Withheld == nil {
		p.addCases()
	}
	body, err := tmpl.Render("run", p)
	return &web.Page{Title: cmp.Or(run.Outline.Note, run.Outline.Question, run.Name), Section: "/", Body: body}, err
}

// addCases leaves the rest of the page standing if they cannot be read.
func (p *page) addCases() {
	cases, err := casetable.Render(p.Request, p.Run)
	if err != nil {
		p.Problem = new(web.ProblemOf(err))
		return
	}
	p.Cases = cases
}

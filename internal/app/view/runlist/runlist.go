// Package runlist is the viewer's first page: the workshop's runs, and an axis over time.
package runlist

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/app/view/web"
)

var (
	//go:embed runs.html
	html string
	//go:embed runs.css
	css string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site the list of runs.
func Add(site *web.Site) {
	site.Style(css)
	site.Page("GET /{$}", show)
}

// A page is all that runs.html shows.
type page struct {
	*web.Request
	Filter filter
	// Verdicts, Specs and Axes are what the filter can be set to.
	Verdicts, Specs, Axes []string
	Trend                 *trend
	Lines                 []line
	Pager                 web.Pager
}

func show(r *web.Request) (*web.Page, error) {
	const perPage = 50
	p := &page{Request: r, Filter: readFilter(r)}
	p.listChoices()
	runs := slices.DeleteFunc(slices.Clone(r.Now.Runs), p.Filter.drops)
	p.Pager = r.Pager(len(runs), perPage)
	shown := runs[p.Pager.From:p.Pager.To]
	for _, run := range shown {
		p.Lines = append(p.Lines, newLine(r, run, p.Filter.Axis))
	}
	p.Trend = newTrend(p.Lines, cmp.Or(p.Filter.Axis, commonestAxis(p.Lines)))
	body, err := tmpl.Render("runs", p)
	return &web.Page{Title: "Runs", Section: "/", Body: body}, err
}

// listChoices includes what the filter has, so that its form always shows that.
func (p *page) listChoices() {
	verdicts := map[string]bool{p.Filter.Verdict: true}
	specs := map[string]bool{p.Filter.Spec: true}
	axes := map[string]bool{p.Filter.Axis: true}
	for _, run := range p.Now.Runs {
		verdicts[string(run.Verdict())] = true
		specs[run.Outline.Spec] = true
		for _, axis := range run.Outline.Axes {
			axes[axis.Name] = true
		}
	}
	p.Verdicts, p.Specs, p.Axes = choices(verdicts), choices(specs), choices(axes)
}

func choices(set map[string]bool) []string {
	delete(set, "")
	return slices.Sorted(maps.Keys(set))
}

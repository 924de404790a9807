// Package gatelist is the viewer's page of a workshop's gates, and of what waits for a person.
//
// It shows no case and no score, so nothing on it has to be withheld.
package gatelist

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/masterwork/masterwork/internal/app/audit"
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
)

var (
	//go:embed gates.html
	html string
	//go:embed gates.css
	css string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site the page of all gates. With the parameter "gate", that shows one gate in full.
func Add(site *web.Site) {
	site.Style(css)
	site.Page("GET /gates", show)
}

// A page is all that gates.html shows.
type page struct {
	Gates []*gate
	// Others wait in runs that are under none of the gates.
	Others []wait
	// Pager is set when one gate is shown in full.
	Pager *web.Pager
	// Problem says why some gates may not have been found.
	Problem *web.Problem
}

// A gate is one with all that the page says of it.
type gate struct {
	audit.Finding
	// Name is its path from the workshop.
	Name, Address string
	Problem       *web.Problem
	Rules         []rule
	Method        []string

	// Runs and Waits have the newest first. The counts are of all, and not only of those that are shown.
	Runs                []*catalog.Run
	Waits               []wait
	RunCount, WaitCount int
}

func show(r *web.Request) (*web.Page, error) {
	p := newPage(r)
	if name := r.Param("gate"); name == "" {
		p.shorten()
	} else if err := p.keepOnly(r, name); err != nil {
		return nil, err
	}
	body, err := tmpl.Render("gates", p)
	return &web.Page{Title: cmp.Or(r.Param("gate"), "Gates"), Section: "/gates", Body: body}, err
}

func newPage(r *web.Request) *page {
	p := &page{}
	ledgers := r.Now.LedgerCache()
	findings, err := audit.Under(r.Now.Workshop.Dir, ledgers)
	if err != nil {
		p.Problem = new(web.ProblemOf(fault.New("some gates may not be listed: %v", err).
			Hint("check that you may read every folder of the workshop")))
	}
	for _, f := range findings {
		p.Gates = append(p.Gates, newGate(r, f))
	}
	for _, run := range r.Now.Runs {
		p.add(run, waitsOf(run, r.Now.Workshop))
	}
	return p
}

func newGate(r *web.Request, f audit.Finding) *gate {
	g := &gate{Finding: f, Name: disk.Rel(r.Now.Workshop.Dir, f.Path), Rules: rulesOf(f), Method: methodOf(f)}
	g.Address = r.Link("/gates", "gate", g.Name)
	if f.Err != nil {
		g.Problem = new(web.ProblemOf(f.Err))
	}
	return g
}

// add puts a run under the gate that has its lock, since a gate may have moved. Failing that, it goes by the path.
func (p *page) add(run *catalog.Run, waits []wait) {
	i := slices.IndexFunc(p.Gates, func(g *gate) bool { return g.Lock != nil && g.Lock.ID == run.Lock() })
	if i < 0 && run.Start != nil && run.Lock() != "" {
		i = slices.IndexFunc(p.Gates, func(g *gate) bool { return g.Name == run.Start.Gate })
	}
	if i < 0 {
		p.Others = append(p.Others, waits...)
		return
	}
	g := p.Gates[i]
	g.Runs = append(g.Runs, run)
	g.Waits = append(g.Waits, waits...)
	g.RunCount, g.WaitCount = len(g.Runs), len(g.Waits)
}

// shorten puts the gates first in which something waits, and keeps the latest few of each list.
// A run that cannot go on comes before a review, of which a standing gate may have hundreds.
func (p *page) shorten() {
	const few = 5
	for _, g := range p.Gates {
		slices.SortStableFunc(g.Waits, func(a, b wait) int { return cmp.Compare(a.Kind, b.Kind) })
		g.Runs = g.Runs[:min(few, len(g.Runs))]
		g.Waits = g.Waits[:min(few, len(g.Waits))]
	}
	slices.SortStableFunc(p.Gates, func(a, b *gate) int { return min(b.WaitCount, 1) - min(a.WaitCount, 1) })
}

// keepOnly shows one gate, with a page of its runs and all that waits in those.
func (p *page) keepOnly(r *web.Request, name string) error {
	const perPage = 50
	i := slices.IndexFunc(p.Gates, func(g *gate) bool { return g.Name == name })
	if i < 0 {
		return web.NotFound(fault.New("this workshop has no gate %s", text.Excerpt(name)).
			Hint("it may have moved; the page of gates lists them all"))
	}
	g := p.Gates[i]
	p.Gates, p.Others = []*gate{g}, nil
	p.Pager = new(r.Pager(len(g.Runs), perPage))
	g.Runs = g.Runs[p.Pager.From:p.Pager.To]
	g.Waits = slices.DeleteFunc(g.Waits, func(w wait) bool { return !slices.Contains(g.Runs, w.Run) })
	return nil
}

// Left counts the attempts that a frozen gate has left.
func (g *gate) Left() int { return max(0, g.Lock.Attempts-g.Spent) }

// HasRehearsals reports whether one is among the runs that are shown.
func (g *gate) HasRehearsals() bool {
	isRehearsal := func(run *catalog.Run) bool { return stamp.Has(run.Outline.Stamps, stamp.Simulated) }
	return slices.ContainsFunc(g.Runs, isRehearsal)
}

// IsEarlier reports whether a run played under another lock than the gate now has.
func (g *gate) IsEarlier(run *catalog.Run) bool { return g.Lock != nil && run.Lock() != g.Lock.ID }

// Package runpage is the viewer's page of one run.
package runpage

import (
	"cmp"
	_ "embed"
	"html/template"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/app/view/armdiff"
	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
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
	site.Route("GET /runs/{run}", func(w http.ResponseWriter, r *web.Request) error { return answer(site, w, r) })
	site.Page("GET /runs/{run}/progress", showProgress)
}

// A page is all that run.html shows.
type page struct {
	*web.Request
	Run *catalog.Run
	// Hold is nil unless the run's latest ending is one.
	Hold *report.Findings
	// Findings is nil unless it has a verdict whose numbers may be shown. Without them, Notes are shown alone.
	Findings *report.Findings
	Notes    []string
	// Live is nil for a run that has its verdict.
	Live *live
	// Differences has one for each candidate.
	Differences   []template.HTML
	BrokenJournal *web.Problem
	// One of these three stands under the heading of the cases.
	Withheld *web.Notice
	Problem  *web.Problem
	Cases    template.HTML
}

// answer sends latest, or the start of an id, on to the run's own address.
func answer(site *web.Site, w http.ResponseWriter, r *web.Request) error {
	run, err := r.Run()
	if err != nil {
		word := r.PathValue("run")
		path, _ := store.Resolve(word, r.Now.Workshop.Runs) // if that fails too, err says enough
		if meant := r.Now.Find(filepath.Base(path)); meant != nil && path != word {
			http.Redirect(w, r.Request, meant.Address(), http.StatusFound)
			return nil
		}
		return err
	}
	page, err := show(r, run)
	if err != nil {
		return err
	}
	return site.Write(w, page)
}

func show(r *web.Request, run *catalog.Run) (_ *web.Page, err error) {
	if run.Unread != nil {
		return nil, run.Unread
	}
	p := &page{Request: r, Run: run, Live: newLive(r, run), Withheld: r.Withheld(run)}
	p.addEndings()
	// How an arm is told to speak would give it away.
	isBlind := p.Withheld != nil && p.Withheld.Waiting != nil
	if !isBlind && run.Dir != "" && run.OwnFiles() == nil {
		p.Differences, err = differences(run)
	}
	if err != nil {
		return nil, err
	}
	if broken := run.CheckJournal(); broken != nil {
		p.BrokenJournal = new(web.ProblemOf(broken))
	}
	if p.Withheld == nil {
		p.addCases()
	}
	body, err := tmpl.Render("run", p)
	return &web.Page{Title: cmp.Or(run.Outline.Note, run.Outline.Question, run.Name), Section: "/", Body: body}, err
}

// addEndings may add both a hold and a verdict, for a run that is being carried on.
func (p *page) addEndings() {
	run := p.Run
	p.Notes = p.Now.Notes(run)
	if run.Hold != nil {
		p.Hold = report.NewFindings(&report.Run{Record: p.shown(run.Hold)})
	}
	if run.Record != nil && run.Record != run.Hold && p.Now.NumbersWithheld(run) == nil {
		p.Findings = report.NewFindings(&report.Run{Record: p.shown(run.Record), Notes: p.Notes})
		p.Findings.FoldIncidentals()
	}
}

// differences go by the journal's first line, since the spec may have changed. There are none without a journal.
func differences(run *catalog.Run) (all []template.HTML, err error) {
	arms := store.ReadHeader(run.Dir).Arms
	for i := 1; i < len(arms); i++ {
		card, err := armdiff.Render(arms[0], arms[i], arms[0].Name, arms[i].Name)
		if err != nil {
			return nil, err
		}
		all = append(all, card)
	}
	return all, nil
}

// Harmed are the slices on which a candidate was shown worse, or may have been.
func (p *page) Harmed() []results.Slice {
	return slices.DeleteFunc(slices.Clone(p.Findings.Slices), func(s results.Slice) bool {
		return s.Finding != results.ShownWorse && s.Finding != results.InDoubt
	})
}

// shown keeps a record's warnings from quoting cases that are withheld.
func (p *page) shown(rec *results.Record) *results.Record {
	if p.Withheld != nil {
		return report.WithoutQuotes(rec)
	}
	return rec
}

// HidesVerdict reports whether the run has one, of which only the word may be shown.
func (p *page) HidesVerdict() bool {
	return p.Findings == nil && p.Run.Record != nil && p.Run.Record != p.Run.Hold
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

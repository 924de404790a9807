// Package casepage is the viewer's page of one case: two arms side by side, and the same case in other runs.
// It also serves a cell as plain text, and a run's images.
package casepage

import (
	"cmp"
	_ "embed"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

var (
	//go:embed case.html
	html string
	//go:embed case.css
	css string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site a case's page, and what that links to.
func Add(site *web.Site) {
	scenes := &sceneCache{}
	site.Style(css)
	addPlace(site)
	site.Page("GET /runs/{run}/case", func(r *web.Request) (*web.Page, error) { return show(r, scenes) })
	site.Route("GET /runs/{run}/case/text", sendText)
	site.Route("GET /runs/{run}/images/{file}", sendImage)
}

// A page is all that case.html shows.
type page struct {
	*web.Request
	Run         *catalog.Run
	Scene, Case string
	// With is the run of the second side, if that is another.
	With *catalog.Run
	// Withheld stands in place of all that follows.
	Withheld *web.Notice

	OpenGates []catalog.OpenGate
	Problems  []web.Problem
	Question  question
	Arms      choices
	Seeds     choices
	// Sides has one or two.
	Sides  []*side
	Others otherRuns
}

func show(r *web.Request, scenes *sceneCache) (*web.Page, error) {
	run, err := r.Run()
	if err != nil {
		return nil, err
	}
	key := keyOf(r)
	p := &page{Request: r, Run: run, Scene: key.sceneName, Case: key.id, Withheld: r.Withheld(run)}
	if name := r.Param("with"); name != "" {
		p.With, err = r.Named(name)
		if err != nil {
			return nil, err
		}
		p.Withheld = cmp.Or(p.Withheld, r.Withheld(p.With))
	}
	if p.Withheld == nil {
		err = p.fill(address{r, run, key}, scenes)
	}
	if unplayed, is := errors.AsType[unplayedError](err); is {
		return unplayedPage(r, unplayed)
	}
	if err != nil {
		return nil, err
	}
	body, err := tmpl.Render("case", p)
	title := strings.TrimSpace(key.sceneName + " " + text.Head(key.id, 60))
	return &web.Page{Title: title, Section: "/", Body: body}, err
}

// unplayedPage leads to the cases that the run did play.
func unplayedPage(r *web.Request, unplayed unplayedError) (*web.Page, error) {
	body, err := tmpl.Render("unplayed", map[string]any{
		"Problem": web.ProblemOf(unplayed),
		"Run":     unplayed.run.Name,
		"Link":    r.Link(unplayed.run.Address()),
	})
	return &web.Page{Title: "No such case", Section: "/", Body: body, Status: http.StatusNotFound}, err
}

func (p *page) fill(at address, scenes *sceneCache) error {
	began := time.Now()
	loading := scenes.load(p.Now.Workshop.Dir, p.Run)
	own, err := openCase(at)
	if err != nil {
		return err
	}
	defer own.close()
	sources := []*playedCase{own}
	if p.With != nil {
		other, err := openCase(address{p.Request, p.With, withKeyOf(p.Request)})
		if err != nil {
			return err
		}
		defer other.close()
		sources = append(sources, other)
	}
	chosen, err := choose(p.Request, sources)
	if err != nil {
		return err
	}

	s, err := loading.await(at.caseKey, began)
	if err != nil {
		p.Problems = append(p.Problems, web.ProblemOf(err))
	}
	p.OpenGates = p.Now.OpenGates(p.Run, cmp.Or(p.With, p.Run))
	for _, source := range sources {
		if source.run.Hash("scenes") == p.Run.Hash("scenes") && source.sceneName == at.sceneName {
			source.scene = s
		}
		p.noteOn(source)
	}
	p.Arms, p.Seeds = chosen.armChoices(), chosen.seedChoices()
	p.Sides, err = chosen.sides()
	if err != nil {
		return err
	}
	p.Question = newQuestion(own, p.Sides)
	if s == nil && loading.ended() {
		p.Question.addStoredColumns(own)
	}
	ownArm := chosen.last()
	if p.With != nil {
		ownArm = chosen.first()
	}
	p.Others = findOtherRuns(own, ownArm.name)
	return nil
}

// noteOn adds what a reader must know of a run whose cells the page shows.
func (p *page) noteOn(c *playedCase) {
	if c.noJournal != nil {
		problem := web.ProblemOf(c.noJournal)
		problem.What += "\nThis page comes from the Arrow files, which lack the system text, bad calls and redraws."
		p.Problems = append(p.Problems, problem)
	}
}

// shownRun is the run that a request for plain text or an image names, if its cases may be shown.
func shownRun(r *web.Request) (*catalog.Run, error) {
	run, err := r.Run()
	if err != nil {
		return nil, err
	}
	if notice := r.Withheld(run); notice != nil {
		return nil, web.WithStatus(http.StatusForbidden, fault.New("%s", notice.Why).Hint("the run's page says more"))
	}
	return run, nil
}

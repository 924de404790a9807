// Package tworuns is the viewer's page that sets any two arms side by side, of one run or of two.
//
// They were chosen with their results in sight, so the page gives no verdict and no interval.
package tworuns

import (
	_ "embed"
	"html/template"
	"net/http"
	"slices"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

var (
	//go:embed tworuns.html
	html string
	//go:embed tworuns.css
	css string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site the page.
func Add(site *web.Site) {
	site.Style(css)
	site.Page("GET /compare", show)
	site.Route("GET /compare"+casetable.NthPath, sendToNth)
}

// A page is all that tworuns.html shows.
type page struct {
	*web.Request
	Sides [2]*side
	// Difference is that between the two arms, once their cases may be shown.
	Difference template.HTML
	// One of these four stands below the sides. There is none while only an arm is left to choose.
	Picker   *picker
	Withheld *withheld
	Problem  *web.Problem
	Compared *compared
}

type withheld struct {
	Run    *catalog.Run
	Notice *web.Notice
}

// compared is what came of pairing the two sides.
type compared struct {
	Pairing
	// Unlike says how the two runs measured the axis differently, or may have.
	Unlike    []string
	OpenGates []catalog.OpenGate
	Listing   template.HTML
}

func show(r *web.Request) (*web.Page, error) {
	p := &page{Request: r, Sides: [2]*side{readSide(r, "a"), readSide(r, "b")}}
	a, b := p.Sides[0], p.Sides[1]
	p.Withheld = firstWithheld(r, a, b)
	switch {
	case p.Withheld != nil:
	case a.Run == nil:
		p.Picker = newPicker(r, a, b)
	case b.Run == nil:
		p.Picker = newPicker(r, b, a)
	case a.Arm != "" && b.Arm != "":
		p.addComparison()
	}
	body, err := tmpl.Render("two runs", p)
	shown := &web.Page{Title: "Two runs", Section: "/compare", Body: body}
	if a.Problem != nil || b.Problem != nil {
		shown.Status = http.StatusNotFound
	}
	return shown, err
}

func sendToNth(w http.ResponseWriter, r *web.Request) error {
	a, b := readSide(r, "a"), readSide(r, "b")
	if a.Arm == "" || b.Arm == "" || firstWithheld(r, a, b) != nil {
		casetable.SendToList(w, r)
		return nil
	}
	c, err := openComparison(r, a, b)
	if err != nil {
		return err
	}
	defer c.close()
	form := casetable.NewForm(r, sideParams...)
	axis, err := c.chooseAxis(form)
	if err != nil {
		return err
	}
	return c.listing(axis).SendToNth(w, form)
}

// firstWithheld puts a refusal before a warning, which the reader would otherwise accept in vain.
// A warning waits until both runs are chosen.
func firstWithheld(r *web.Request, a, b *side) *withheld {
	var all []*withheld
	for _, s := range []*side{a, b} {
		if s.Run == nil {
			continue
		}
		if notice := r.Withheld(s.Run); notice != nil {
			all = append(all, &withheld{s.Run, notice})
		}
	}
	if i := slices.IndexFunc(all, func(w *withheld) bool { return w.Notice.Show == "" }); i >= 0 {
		return all[i]
	}
	if len(all) == 0 || a.Arm == "" || b.Arm == "" {
		return nil
	}
	return all[0]
}

// addComparison leaves the sides standing if their cases cannot be read.
func (p *page) addComparison() {
	a, b := p.Sides[0], p.Sides[1]
	var err error
	p.Difference, err = difference(a, b)
	if err == nil {
		p.Compared, err = compare(p.Request, a, b)
	}
	if err != nil {
		p.Problem = new(web.ProblemOf(err))
	}
}

// Swapped is the page's address with the sides the other way round.
func (p *page) Swapped() string {
	a, b := p.Sides[0], p.Sides[1]
	return p.Link("/compare", "a", b.Run.Name, "a_arm", b.Arm, "b", a.Run.Name, "b_arm", a.Arm, "axis", p.Param("axis"))
}

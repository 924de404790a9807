// Package labelling is the viewer's page on which people label a run, blind.
//
// It shows only what a [label.SharedDesk] gives it, and names a slip by its ticket alone.
package labelling

import (
	_ "embed"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/label"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/text"
)

var (
	//go:embed labelling.html
	html string
	//go:embed labelling.css
	css string
	//go:embed labelling.js
	js string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site the page, its two forms and its images.
func Add(site *web.Site) {
	h := &handler{site: site}
	site.Style(css)
	site.Script(js)
	site.Route("GET /runs/{run}/label", h.atDesk(h.show))
	site.Route("POST /runs/{run}/label", h.atDesk(save))
	site.Route("POST /runs/{run}/label/undo", h.atDesk(undo))
	site.Route("GET /runs/{run}/label/image", h.atDesk(image))
}

type handler struct {
	site  *web.Site
	desks desks
}

// A step does the work of one request at the desk. If it returns an error, the page is sent with that on it.
type step func(*page) (reply, error)

// A reply is sent once the desks are free again, so that a slow reader keeps nobody else from them.
// It must not touch a desk or a slip.
type reply func(http.ResponseWriter) error

// atDesk gives a step the run's desk and the slip that the request names, if it names one.
func (h *handler) atDesk(take step) func(http.ResponseWriter, *web.Request) error {
	return func(w http.ResponseWriter, r *web.Request) error {
		run, err := r.Run()
		if err != nil {
			return err
		}
		// The form is read first, so that a slow sender keeps nobody else from the desks.
		ticket := r.FormValue("ticket")
		p := &page{request: r, Run: run, Given: r.PostFormValue("label"), Reason: r.PostFormValue("reason")}
		send, err := h.whileLocked(take, p, ticket)
		if err != nil {
			return err
		}
		return send(w)
	}
}

func (h *handler) whileLocked(take step, p *page, ticket string) (reply, error) {
	h.desks.Lock()
	defer h.desks.Unlock()
	if err := p.open(&h.desks, ticket); err != nil {
		return h.showProblem(p, err)
	}
	send, err := take(p)
	if err != nil {
		return h.showProblem(p, err)
	}
	return send, nil
}

func (h *handler) showProblem(p *page, err error) (reply, error) {
	p.Problem = new(web.ProblemOf(err))
	return h.show(p)
}

func (h *handler) show(p *page) (reply, error) {
	p.fill()
	body, err := tmpl.Render("labelling", p)
	if err != nil {
		return nil, err
	}
	page := &web.Page{Title: "Labelling " + p.Run.Name, Body: body}
	if p.Problem != nil {
		page.Status = http.StatusConflict
	}
	return func(w http.ResponseWriter) error { return h.site.Write(w, page) }, nil
}

func redirect(p *page, address string) reply {
	return func(w http.ResponseWriter) error {
		http.Redirect(w, p.request.Request, address, http.StatusSeeOther)
		return nil
	}
}

func noSuchSlip() error {
	return fault.New("this run asks for no such label; the page that you came from may be older than its cells").
		Hint("continue with the next label")
}

func save(p *page) (reply, error) {
	if p.Slip == nil {
		return nil, noSuchSlip()
	}
	given, known := p.Slip.Rubric.Find(p.Given)
	if !known {
		return nil, fault.New("%s is not a label", text.Excerpt(p.Given)).
			Hint("choose one of %s", text.List(p.Slip.Rubric.Names(), 20))
	}
	if err := p.Desk.Save(p.Slip, given.Name, strings.TrimSpace(p.Reason)); err != nil {
		return nil, err
	}
	return redirect(p, p.address(p.nextWaiting())), nil
}

func undo(p *page) (reply, error) {
	if p.Slip == nil {
		return nil, noSuchSlip()
	}
	given, _ := strconv.ParseInt(p.request.PostFormValue("given"), 10, 64) // no answer was given at 0
	if err := p.Desk.Withdraw(label.Tentative{Slip: p.Slip, Given: time.UnixMilli(given)}); err != nil {
		return nil, err
	}
	return redirect(p, p.address(p.Slip, undoneKey, 1)), nil
}

// image serves a slip's images by their number, since their own names are the same on other pages.
func image(p *page) (reply, error) {
	if p.Slip == nil {
		return nil, noSuchSlip()
	}
	fields, err := p.Desk.Show(p.Slip)
	if err != nil {
		return nil, err
	}
	for _, f := range fields {
		for n, name := range f.Images() {
			if strconv.Itoa(n+1) != p.request.Param("number") {
				continue
			}
			data, err := p.Desk.Image(name)
			if err != nil {
				return nil, err
			}
			return sendImage(name, data), nil
		}
	}
	return nil, fault.New("there is no such image").Hint("all that this label needs is shown below")
}

func sendImage(name string, data []byte) reply {
	return func(w http.ResponseWriter) error {
		w.Header().Set("Content-Type", imagefile.MediaType(name))
		_, _ = w.Write(data) // the browser may have left
		return nil
	}
}

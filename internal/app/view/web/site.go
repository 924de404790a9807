// Package web is what the viewer's pages share: their frame, their links, and how they fail.
//
// Start with [Site]. A page's package adds its routes, style and script to one, and renders with a [Template].
package web

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"net/http"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/fault"
)

var (
	//go:embed site.css
	siteCSS string
	//go:embed site.js
	siteJS string
	//go:embed icon.svg
	icon string
)

// A Site is the viewer's routes. Add to it only before it serves.
type Site struct {
	Workshop *catalog.Workshop

	mux           *http.ServeMux
	style, script string
}

// A Page is what a handler gives. The site puts its frame around it.
type Page struct {
	Title string
	// Section is the address of the link to mark in the frame, such as /gates.
	Section string
	Body    template.HTML
	// Status is 200 if it is left out.
	Status int
}

// NewSite has only the files that every page needs.
func NewSite(w *catalog.Workshop) *Site {
	s := &Site{Workshop: w, mux: http.NewServeMux(), style: report.Style + siteCSS, script: siteJS}
	s.file("/view.css", "text/css; charset=utf-8", &s.style)
	s.file("/view.js", "text/javascript; charset=utf-8", &s.script)
	s.file("/icon.svg", "image/svg+xml", &icon)
	s.Page("/", func(*Request) (*Page, error) {
		return nil, NotFound(fault.New("there is no such page").Hint("start from the list of runs"))
	})
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *Site) file(path, mediaType string, content *string) {
	s.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, *content) // the browser may have left
	})
}

// Style adds to the one style sheet, which every page has.
func (s *Site) Style(css string) { s.style += "\n" + css }

// Script adds to the one script, which every page runs once it is loaded. Each part has a scope of its own.
func (s *Site) Script(js string) { s.script += "\n{\n" + js + "}\n" }

// Page adds a route that gives a page. An error becomes a page that shows it.
func (s *Site) Page(pattern string, handle func(*Request) (*Page, error)) {
	s.Route(pattern, func(w http.ResponseWriter, r *Request) error {
		page, err := handle(r)
		if err != nil {
			return err
		}
		return s.Write(w, page)
	})
}

// Route adds one that writes its own answer, such as an image or a redirect. It returns an error before it writes.
func (s *Site) Route(pattern string, handle func(http.ResponseWriter, *Request) error) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		now, err := s.Workshop.Now()
		if err == nil {
			err = handle(w, &Request{Request: r, Now: now, query: r.URL.Query()})
		}
		if err == nil {
			return
		}
		page, err := errorPage(err)
		if err == nil {
			err = s.Write(w, page)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}

// Write sends a page in its frame.
func (s *Site) Write(w http.ResponseWriter, p *Page) error {
	whole, err := shared.Render("frame", map[string]any{"Page": p, "Workshop": filepath.Base(s.Workshop.Dir)})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_, _ = w.Write(report.WithoutBidi([]byte(whole))) // the browser may have left
	return nil
}

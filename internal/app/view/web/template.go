package web

import (
	_ "embed"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/text"
)

//go:embed site.html
var siteHTML string

var shared = NewTemplate("", nil)

// A Template is one page's HTML. It may use the parts of a report, such as "stamps", and those of site.html.
type Template struct {
	parsed func() *template.Template
}

// NewTemplate takes HTML that defines some templates, and the functions that it needs beyond the shared ones.
// It is parsed when it is first used, so that other commands do not pay for it.
func NewTemplate(html string, funcs template.FuncMap) *Template {
	return &Template{sync.OnceValue(func() *template.Template {
		t := report.Parts().Funcs(template.FuncMap{
			"count":  text.Count,
			"head":   text.Head,
			"date":   func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") },
			"commit": text.Commit,
		})
		return template.Must(t.Funcs(funcs).Parse(siteHTML + html))
	})}
}

// Render fills in the template of this name.
func (t *Template) Render(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := t.parsed().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

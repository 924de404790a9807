package casepage

import (
	_ "embed"
	"html/template"

	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

var (
	//go:embed place.html
	placeHTML string
	//go:embed place.css
	placeCSS string
	//go:embed place.js
	placeJS string

	placeTmpl = web.NewTemplate(placeHTML, nil)
)

func addPlace(site *web.Site) {
	site.Style(placeCSS)
	site.Script(placeJS)
}

// Place leads on through the list from which the case was opened, and back to it. It is empty if there was none.
func (p *page) Place() (template.HTML, error) {
	return placeTmpl.Render("place", casetable.ReadPlace(p.Request, p.Run.Address(), "/compare"))
}

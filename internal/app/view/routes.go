package view

import (
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/armdiff"
	"github.com/masterwork/masterwork/internal/app/view/casepage"
	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/gatelist"
	"github.com/masterwork/masterwork/internal/app/view/labelling"
	"github.com/masterwork/masterwork/internal/app/view/runlist"
	"github.com/masterwork/masterwork/internal/app/view/runpage"
	"github.com/masterwork/masterwork/internal/app/view/tworuns"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

// pages are all that the viewer has. Each adds its own routes, style and script.
var pages = []func(*web.Site){
	runlist.Add,
	runpage.Add,
	casepage.Add,
	armdiff.Add,
	casetable.Add,
	gatelist.Add,
	labelling.Add,
	tworuns.Add,
}

func newSite(w *catalog.Workshop) *web.Site {
	site := web.NewSite(w)
	for _, add := range pages {
		add(site)
	}
	return site
}

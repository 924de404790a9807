package runpage

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

// live is the part of an open run's page that updates by itself.
type live struct {
	web.Meter
	Run *catalog.Run
	// State changes when the rest of the page is out of date.
	State string
	// Unfinished is false for a run that is held, and has not gone on since.
	Unfinished bool
}

// newLive returns nil for a run that has its verdict.
func newLive(r *web.Request, run *catalog.Run) *live {
	if !run.Open() {
		return nil
	}
	l := &live{Meter: r.Meter(run), Run: run, Unfinished: run.Hold == nil || run.Playing()}
	l.State = fmt.Sprint(run.Verdict(), run.Start != nil, run.Dir != "")
	if run.Record != nil {
		l.State += run.Date.String()
	}
	return l
}

func showProgress(r *web.Request) (*web.Page, error) {
	run, err := r.Run()
	if err != nil {
		return nil, err
	}
	body, err := tmpl.Render("live", newLive(r, run))
	return &web.Page{Title: run.Name, Section: "/", Body: body}, err
}

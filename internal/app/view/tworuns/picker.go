package tworuns

import (
	"slices"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/casetable"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

const runsPerPage = 20

// A picker lists the runs from which a side can be chosen.
type picker struct {
	Side *side
	// Kept are the other side's parameters, which a search must not lose.
	Kept  map[string]string
	Runs  []offer
	Pager web.Pager
}

// An offer is one run with a link for each of its arms.
type offer struct {
	*catalog.Run
	Arms []casetable.Link
	// SameScenes is set if it had the cases and the checks of the other side's run.
	SameScenes bool
}

// newPicker puts first the runs that had the other side's scenes, as all their cases pair.
func newPicker(r *web.Request, open, other *side) *picker {
	p := &picker{Side: open, Kept: map[string]string{}}
	if other.Run != nil {
		p.Kept[other.Key], p.Kept[other.Key+"_arm"] = other.Run.Name, other.Arm
	}
	var alike, rest []*catalog.Run
	for _, run := range r.Now.Runs {
		switch {
		case run.Dir == "" || run.Unread != nil || !run.HasWords(r.Param("find")):
		case sameScenes(run, other.Run):
			alike = append(alike, run)
		default:
			rest = append(rest, run)
		}
	}
	runs := slices.Concat(alike, rest)
	p.Pager = r.Pager(len(runs), runsPerPage)
	for _, run := range runs[p.Pager.From:p.Pager.To] {
		p.Runs = append(p.Runs, offer{run, armLinks(r, open.Key, run), sameScenes(run, other.Run)})
	}
	return p
}

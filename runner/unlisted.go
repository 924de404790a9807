package runner

import (
	"context"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/store"
)

// A run with opaque arms keeps what they played on, by which [admit.Request.Locate] tells whether it is still today's.

func keepUnlisted(_ context.Context, r *run) error {
	if err := r.terms.Plan.MakeRuns(); err != nil {
		return err
	}
	return admit.Unlisted(r.terms).Write(r.terms.Dir)
}

// closeUnlisted comes before the verdict, so that no crash leaves a run which has one and looks unfinished.
func closeUnlisted(_ context.Context, r *run) error {
	u := store.ReadUnlisted(r.terms.Dir)
	if u == nil || u.Files == nil {
		return nil
	}
	u.Files = nil
	return u.Write(r.terms.Dir)
}

// excuseOutput lets a run that stopped be resumed although its programs wrote to the workshop, as to a log.
// A file that git tracks is taken to be source, so an edit to it during the run is not excused.
func excuseOutput(t *admit.Terms) error {
	u := store.ReadUnlisted(t.Dir)
	if u == nil || u.Files == nil {
		return nil
	}
	now := admit.Snapshot(t.Plan)
	for _, name := range git.Tracked(t.Plan.Workshop) {
		if state, was := u.Files[name]; was {
			now[name] = state
		}
	}
	u.Files = now
	return u.Write(t.Dir)
}

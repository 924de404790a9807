package runner

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/plan"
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
	u.Files, u.Outputs = nil, nil
	return u.Write(r.terms.Dir)
}

// excuseOutput lets a run that stopped be resumed although it wrote to the workshop, as to a log.
// A file that git tracks is taken to be source, so an edit to it during the run is not excused.
func excuseOutput(t *admit.Terms, armsRan bool) error {
	u := store.ReadUnlisted(t.Dir)
	if u == nil || u.Files == nil {
		return nil
	}
	now := admit.Snapshot(t.Plan)
	var written []string
	if armsRan {
		written = u.Files.Differences(now)
	}
	for name := range now {
		// The verdict is yet to be printed there.
		if disk.IsOutput(filepath.Join(t.Plan.Workshop, name)) {
			written = append(written, name)
		}
	}
	tracked := git.Tracked(t.Plan.Workshop)
	for _, name := range written {
		switch {
		case tracked[name]:
		case !plan.IsSource(name) && now[name] != "":
			u.Outputs = append(u.Outputs, name)
		case now[name] != "":
			// A build may have written it. It may also be edited later, so only this state is excused.
			u.Files[name] = now[name]
		default:
			delete(u.Files, name)
		}
	}
	u.Outputs = slices.Compact(slices.Sorted(slices.Values(u.Outputs)))
	return u.Write(t.Dir)
}

package admit

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Locate returns the request with its run's id settled, and that run's folder, which may be new.
//
// An opaque arm can change and keep its hash. Where that costs no attempt, a run that may not
// be today's is passed over and left whole, and the arms play anew under the next id.
func (r Request) Locate(note func(string)) (Request, string) {
	t := &r.terms
	folders := store.ListRuns(t.Plan.Runs)
	snapshot := sync.OnceValue(func() disk.Snapshot { return Snapshot(t.Plan) })
	passedOver := ""
	for ; ; r.replay++ {
		dir := folders.Of(t.Plan.Spec.Name, r.RunID())
		if r.wantsAnother(folders, dir) {
			continue
		}
		if !MayReplay(t) {
			return r, dir
		}
		if !store.HasResults(dir) {
			if passedOver != "" {
				note(passedOver)
			}
			return r, dir
		}
		why := whyNotToday(t, dir, snapshot)
		if why == "" {
			noteEdits(t, dir, note)
			return r, dir
		}
		passedOver = "this run does not resume from " + filepath.Base(dir) + ", since " + why
	}
}

// wantsAnother reports whether a request for a fresh run passes over the one in dir, which it does once that has ended.
// One to replace labels stays with the latest.
func (r Request) wantsAnother(folders store.RunFolders, dir string) bool {
	if !r.terms.Fresh {
		return false
	}
	r.replay++
	if store.HasResults(folders.Of(r.terms.Plan.Spec.Name, r.RunID())) && store.HasResults(dir) {
		return true
	}
	record, err := results.ReadRecord(dir)
	return err == nil && !record.Verdict.Held() && !r.relabel
}

// MayReplay reports whether the arms could need to be played again with the same hashes, at no cost in attempts.
func MayReplay(t *Terms) bool {
	if t.Gate != nil {
		return t.Standing() && t.Lock != nil && slices.ContainsFunc(t.Plan.Arms, (*arm.Arm).HasUnlisted)
	}
	return t.Kind == ledger.Run && slices.ContainsFunc(t.Plan.Arms, func(a *arm.Arm) bool { return a.Pinned() != "" })
}

// Unlisted is what the arms are about to play on.
func Unlisted(t *Terms) store.Unlisted {
	u := store.Unlisted{Folders: foldersOf(t.Plan)}
	if earlier := store.ReadUnlisted(t.Dir); earlier != nil {
		u.Outputs = earlier.Outputs
	}
	switch {
	case !t.Standing():
	case len(unversioned(t.Plan)) > 0:
		u.Files = Snapshot(t.Plan)
	default:
		u.Tracked = trackedState(t.Plan)
	}
	return u
}

// trackedState leaves out the spec and the ledger, as [Snapshot] does.
func trackedState(p *plan.Plan) disk.Snapshot {
	names := slices.Collect(maps.Keys(git.Tracked(p.Workshop)))
	return disk.SnapshotOf(p.Workshop, slices.DeleteFunc(names, func(name string) bool {
		path := filepath.Join(p.Workshop, name)
		return path == p.Spec.Path || filepath.IsLocal(disk.Rel(p.Ledger, path))
	}))
}

// noteEdits speaks up when a run is used again on the word of its arms' versions, although files have changed.
func noteEdits(t *Terms, dir string, note func(string)) {
	then := store.ReadUnlisted(dir)
	if then == nil || then.Tracked == nil {
		return
	}
	now := trackedState(t.Plan)
	// A file that git has only begun to track may well have played.
	isNew := func(name string) bool { return then.Tracked[name] == "" }
	changed := slices.DeleteFunc(then.Tracked.Differences(now), isNew)
	if len(changed) > 0 {
		note(text.List(changed, 5) + " changed after " + filepath.Base(dir) + " began, but no arm's version did. " +
			"So that run is used again; to measure the change, give the arm a new version")
	}
}

// foldersOf says where each opaque arm runs. A ref's folder is named for its commit.
func foldersOf(p *plan.Plan) (folders []string) {
	for _, a := range p.Arms {
		if !a.HasUnlisted() {
			continue
		}
		folder := a.Hash + " " + disk.Rel(p.Workshop, a.Spec.Dir)
		if a.Pinned() != "" {
			// Its hash may be another arm's too, so only its name ties it to its cells.
			folder += " " + a.Name
		}
		folders = append(folders, folder)
	}
	slices.Sort(folders)
	return folders
}

func unversioned(p *plan.Plan) (names []string) {
	for _, a := range p.Arms {
		if a.Unversioned() {
			names = append(names, a.Name)
		}
	}
	return names
}

// Snapshot covers all in the workshop that an arm might read. What the spec says of the arms is in their hashes.
func Snapshot(p *plan.Plan) disk.Snapshot {
	skipped := []string{p.Spec.Path, p.Runs, p.Ledger, disk.Abs(os.TempDir())}
	return disk.TakeSnapshot(p.Workshop, func(path string) bool {
		return slices.Contains(skipped, path) || proc.ShapesNothing(filepath.Base(path))
	})
}

// whyNotToday says why the run in dir may not be used again, or returns "".
func whyNotToday(t *Terms, dir string, snapshot func() disk.Snapshot) string {
	then := store.ReadUnlisted(dir)
	if then != nil && !slices.Equal(then.Folders, foldersOf(t.Plan)) {
		return "an arm then played in another folder, or at another commit"
	}
	if !t.Standing() {
		return ""
	}
	if then == nil {
		return "that run did not record what its arms played on"
	}
	names := unversioned(t.Plan)
	if len(names) == 0 {
		return ""
	}
	lack := "these arms have no version: " + text.List(names, 3)
	if then.Files == nil {
		return "a program can change without masterwork noticing, and " + lack
	}
	tracked := git.Tracked(t.Plan.Workshop)
	changed := slices.DeleteFunc(then.Files.Differences(snapshot()), func(name string) bool {
		_, written := slices.BinarySearch(then.Outputs, name)
		written = written || store.IsOfLatestMark(name)
		return !tracked[name] && (written || disk.IsOutput(filepath.Join(t.Plan.Workshop, name)))
	})
	if record, err := results.ReadRecord(dir); err == nil && record.Verdict == verdict.HeldForLabelling {
		// People label on sheets, which they may keep in the workshop.
		changed = slices.DeleteFunc(changed, func(name string) bool {
			return then.Files[name] == "" || filepath.Ext(name) == ".csv"
		})
	}
	if len(changed) == 0 {
		return ""
	}
	return text.List(changed, 3) + " changed after it began, and " + lack
}

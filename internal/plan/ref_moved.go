package plan

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// findSpec returns the spec's path in the copy, or "". A spec that has moved is looked for among the files that are
// gone today. Another spec's arm would be a wrong baseline, so where there is doubt nothing is found.
func (r revision) findSpec() (string, error) {
	today := r.plan.Spec
	if path := r.moved(today.Path); r.Holds(path) {
		return path, nil
	}
	gone, err := r.Removed()
	if err != nil {
		return "", err
	}
	renames, err := r.Renames()
	if err != nil {
		return "", err
	}
	var found []*specs.Spec
	for _, path := range gone {
		renamed := renames[path] == today.Path
		if !renamed && !r.mayBeSpec(path) {
			continue
		}
		if old, err := specs.Load(path); err == nil && r.resembles(old, renamed) {
			found = append(found, old)
		}
	}
	if len(found) == 1 {
		if became, renamed := renames[found[0].Path]; renamed && became != today.Path {
			return "", nil
		}
	}
	// Git pairs files that are much alike by chance, so among several its word does not count.
	return r.nearest(found), nil
}

// mayBeSpec saves loading every file of a folder of data that moved.
func (r revision) mayBeSpec(path string) bool {
	if !slices.Contains([]string{".cue", ".jsonnet", ".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	now := r.moved(r.plan.Spec.Path)
	if filepath.Base(path) == filepath.Base(now) || filepath.Dir(path) == filepath.Dir(now) {
		return true
	}
	content, _ := text.Read(path, limit.Spec) // what cannot be read is no spec
	return strings.Contains(content, specs.Incumbent)
}

// resembles reports whether a spec that is gone could be today's. One sign is too little, since specs are
// written from one another. renamed is git's opinion, which goes by how much of the text is the same.
func (r revision) resembles(old *specs.Spec, renamed bool) bool {
	today := r.plan.Spec
	keptGate := today.Gate.Path != "" && old.Gate.Path == r.moved(today.Gate.Path)
	if keptGate && filepath.Dir(old.Path) == filepath.Dir(r.moved(today.Path)) {
		return true
	}
	sharesScene := slices.ContainsFunc(old.Scenes, func(then specs.Scene) bool {
		return slices.ContainsFunc(today.Scenes, func(now specs.Scene) bool { return now.Name == then.Name })
	})
	signs := []bool{
		renamed,
		old.Name == today.Name,
		old.Purpose.Question != "" && old.Purpose.Question == today.Purpose.Question,
		keptGate || r.gateMoved(old),
	}
	return sharesScene && len(slices.DeleteFunc(signs, func(sign bool) bool { return !sign })) >= 2
}

// gateMoved reports whether an old spec's gate is gone from its place, and today's gate has its text.
func (r revision) gateMoved(old *specs.Spec) bool {
	then, thenErr := text.Read(old.Gate.Path, limit.Spec)
	now, nowErr := text.Read(r.plan.Spec.Gate.Path, limit.Spec)
	stillThere := disk.Exists(filepath.Join(r.Root, disk.Rel(r.Dir, old.Gate.Path)))
	return thenErr == nil && nowErr == nil && then == now && !stillThere
}

// nearest returns the spec whose path ends most like today's, or "" unless there is just one such.
func (r revision) nearest(found []*specs.Spec) string {
	if len(found) == 0 {
		return ""
	}
	byShared := map[int][]string{}
	for _, old := range found {
		shared := sharedEnding(disk.Rel(r.Dir, old.Path), disk.Rel(r.Root, r.plan.Spec.Path))
		byShared[shared] = append(byShared[shared], old.Path)
	}
	best := byShared[slices.Max(slices.Collect(maps.Keys(byShared)))]
	if len(best) > 1 {
		return ""
	}
	return best[0]
}

// sharedEnding counts the last names that two paths have in common.
func sharedEnding(a, b string) (shared int) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for shared < min(len(as), len(bs)) && as[len(as)-1-shared] == bs[len(bs)-1-shared] {
		shared++
	}
	return shared
}

package plan

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/specs"
)

// withOutsideReads leads a read such as ../shared, from the spec as it was, to where it leads from the work tree.
func (r revision) withOutsideReads(a specs.Arm) specs.Arm {
	if a.Sandbox == nil {
		return a
	}
	a.Sandbox = new(*a.Sandbox)
	a.Sandbox.Read = slices.Clone(a.Sandbox.Read)
	for i, path := range a.Sandbox.Read {
		if !filepath.IsAbs(a.Sandbox.ReadAsWritten[i]) && !isInside(r.Dir, path) {
			a.Sandbox.Read[i] = filepath.Join(r.Root, disk.Rel(r.Dir, path))
		}
	}
	return a
}

const commitSpecAtRef = "commit today's spec on a branch from that revision, and move the ref to that commit"

// furnishAsSandboxed is [revision.furnish], and gives today's sandbox to a command that had none.
func (r revision) furnishAsSandboxed(then, now specs.Arm) (specs.Arm, error) {
	isCommand := len(then.Command) > 0
	takesSandbox := isCommand && then.Sandbox == nil && now.Sandbox != nil
	if isCommand && then.Through == nil && now.Through != nil {
		if takesSandbox && !now.Sandbox.Network {
			const why = "the arm had no through at %s, so in today's sandbox it could reach no model"
			return then, fault.New(why, now.Ref).Hint(commitSpecAtRef)
		}
		r.warn(then, "it had no through at its ref, so its calls go to its own model and are not recorded; "+
			"to change that, "+commitSpecAtRef)
	}
	if !takesSandbox {
		return r.furnish(then)
	}
	then.Sandbox = now.Sandbox
	then, err := r.furnish(then)
	if err != nil {
		return then, err
	}
	// Without a sandbox it had no need to list its files.
	for _, path := range presentAt(r, each(now.Files, r.moved)) {
		if !slices.Contains(then.Files, path) {
			then.Files = append(then.Files, path)
		}
	}
	then.Sandbox.Read = presentAt(r, then.Sandbox.Read)
	r.warn(then, "it had no sandbox at its ref, so it takes today's, with those of today's files that it had; "+
		"if it used others, commit a spec that lists them on a branch from there, and move the ref to that commit")
	return then, nil
}

// presentAt leaves out the paths that are newer than the revision. It follows those that moved with the spec.
func presentAt(r revision, paths []string) (kept []string) {
	for _, path := range paths {
		if old := r.besideOldSpec(path); old != "" && disk.Exists(old) {
			kept = append(kept, old)
		} else if disk.Exists(path) || !isInside(r.Dir, path) {
			kept = append(kept, path)
		}
	}
	return kept
}

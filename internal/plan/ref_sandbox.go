package plan

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/specs"
)

// withOutsideReads leads a read such as ../shared, from the spec as it was, to where it leads from the work tree.
func (r revision) withOutsideReads(a specs.Arm) specs.Arm {
	a.Sandbox = outsideReadsOf(r, a.Sandbox)
	a.MCP = slices.Clone(a.MCP)
	for i := range a.MCP {
		a.MCP[i].Sandbox = outsideReadsOf(r, a.MCP[i].Sandbox)
	}
	a.Harness = withCheckers(a.Harness, func(c *specs.Checker) { c.Sandbox = outsideReadsOf(r, c.Sandbox) })
	return a
}

func outsideReadsOf(r revision, s *specs.Sandbox) *specs.Sandbox {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Read = slices.Clone(s.Read)
	for i, path := range s.Read {
		if !filepath.IsAbs(s.ReadAsWritten[i]) && !isInside(r.Dir, path) {
			copied.Read[i] = filepath.Join(r.Root, disk.Rel(r.Dir, path))
		}
	}
	return &copied
}

// warnOfNewSettings speaks up when a command had no sandbox or proxy at its ref, and has one today.
// It is played as it was, since in today's sandbox it could lack a file or its key and so lose to any candidate.
func warnOfNewSettings(r revision, then, now specs.Arm) {
	const way = "; to change that, branch from that commit, commit a spec that has the setting, " +
		"and move the ref to that commit"
	if len(then.Command) == 0 {
		return
	}
	if then.Sandbox == nil && now.Sandbox != nil {
		r.warn(then, "it had no sandbox at its ref, so it is played without one"+way)
	}
	if then.Through == nil && now.Through != nil {
		r.warn(then, "it had no through at its ref, so its calls go to its own model and are not recorded"+way)
	}
}

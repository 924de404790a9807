package plan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// lendSiblings serves the relative paths that leave the workshop, which from the copy would lead nowhere.
func (r lender) lendSiblings(a specs.Arm) {
	var lent, absent []string
	for _, path := range r.pathsUsedBy(a) {
		name := disk.Rel(r.Dir, path)
		switch {
		case filepath.IsLocal(name) || !disk.Exists(filepath.Join(r.Root, name)):
		case r.LendSibling(name):
			lent = append(lent, name)
		default:
			absent = append(absent, name)
		}
	}
	if len(lent) > 0 {
		r.warnPartial(a, "both arms read and write %s, outside the workshop, and a change there is not compared",
			text.List(lent, 5))
	}
	if len(absent) > 0 {
		r.warnPartial(a, "it plays in a copy of the workshop and cannot reach %s, so it may do worse; "+
			"use an absolute path, and name a revision that has it", text.List(absent, 5))
	}
}

// pathsUsedBy lists where the revision's relative links lead, and an arm's words and variables if they are paths.
func (r lender) pathsUsedBy(a specs.Arm) (paths []string) {
	add := func(dir string, words ...string) {
		for _, word := range words {
			if _, path := proc.CutFlag(word); !filepath.IsAbs(path) {
				paths = append(paths, filepath.Join(dir, path))
			}
		}
	}
	for _, name := range r.Links {
		link := filepath.Join(r.Dir, name)
		target, _ := os.Readlink(link) // where git makes no links, it is a plain file
		add(filepath.Dir(link), target)
	}
	words := slices.Concat(a.Command, a.Produce)
	values := slices.Collect(maps.Values(a.Env))
	for _, m := range launchedBy(a) {
		words = append(words, m.Launch...)
		values = slices.AppendSeq(values, maps.Values(m.Env))
	}
	for _, c := range checkersOf(a) {
		add(c.Dir, c.Check...)
		if c.Sandbox != nil {
			add(c.Dir, c.Sandbox.ReadAsWritten...)
		}
	}
	if a.Sandbox != nil {
		words = append(words, a.Sandbox.ReadAsWritten...)
	}
	add(a.Dir, words...)
	for _, value := range values {
		add(a.Dir, filepath.SplitList(value)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// warnOfUntracked names the files that the arm may need and does not get. They may be the change, so none is lent.
func (r lender) warnOfUntracked(a specs.Arm, loans git.Loans) error {
	names, err := r.Untracked()
	spec := r.plan.Spec
	known := []string{}
	for _, scene := range spec.Scenes {
		if scene.Cases != nil {
			known = append(known, scene.Cases.File.Path)
		}
	}
	var skills []specs.File
	for _, other := range spec.Arms {
		known = append(known, other.System.Path, other.Examples.Path, other.Recorded.Path)
		if other.Ref == "" {
			skills = append(skills, other.Skills...)
		}
	}
	lent := git.Loans{}
	for name, source := range loans {
		lent[source] = name
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		today := filepath.Join(r.Root, name)
		inSkill := slices.ContainsFunc(skills, func(folder specs.File) bool { return isInside(folder.Path, today) })
		return IsSource(name) || inSkill || slices.Contains(known, today) || filepath.Ext(name) == ".lock" ||
			lent.Cover(name) || r.useless(today) || disk.IsOutput(today)
	})
	if len(names) > 0 {
		r.warnPartial(a, "it plays without %s, which git neither tracks nor ignores; "+
			"have git ignore what this arm needs, and git add what belongs to the change", text.List(names, 5))
	}
	return err
}

package audit

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
)

var (
	endings    = []string{".cue", ".jsonnet", ".json", ".yaml", ".yml"}
	ruleWord   = regexp.MustCompile(`(?s)\brules["']?\s*:.*\b(axis|question)["']?\s*:`)
	armsWord   = regexp.MustCompile(`\barms["']?\s*:`)
	recordWord = regexp.MustCompile(`"stamps":`)
	lockWord   = regexp.MustCompile(`(?s)"frozen":.*"attempts":`)
)

func says(path string, words *regexp.Regexp) bool {
	content, _ := text.Read(path, limit.Spec) // what cannot be read says nothing
	return words.MatchString(content)
}

// gateOf returns the gate beside a lock, or the lock itself if that is gone.
func gateOf(lock string) string {
	var found []string
	for _, ending := range endings {
		gate := strings.TrimSuffix(lock, ".lock") + ending
		if !disk.Exists(gate) {
			continue
		}
		if says(gate, ruleWord) {
			return gate
		}
		found = append(found, gate)
	}
	if len(found) == 0 {
		return lock
	}
	return found[0]
}

// find returns the gates that a path stands for.
func find(path string) (files []string, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, text.Absent(path)
	case info.IsDir():
		return walk(path)
	case filepath.Ext(path) == ".lock":
		return []string{gateOf(path)}, nil
	case says(path, armsWord) && !says(path, ruleWord):
		spec, err := specs.Load(path)
		if err != nil || spec.Gate.Path == "" {
			return nil, err
		}
		return []string{disk.Abs(spec.Gate.Path)}, nil
	}
	return []string{path}, nil
}

// walk knows a gate by its lock or by its words, so that one which no longer
// parses, or was never frozen, is still found.
func walk(root string) (files []string, err error) {
	for path, err := range filesUnder(root) {
		switch path := disk.Abs(path); {
		case err != nil:
			return nil, err
		case filepath.Ext(path) == ".lock" && says(path, lockWord):
			files = append(files, gateOf(path))
		case looksLikeGate(path):
			files = append(files, path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// looksLikeGate tells a gate from a spec and from a record, which may have rules too.
func looksLikeGate(path string) bool {
	if !slices.Contains(endings, filepath.Ext(path)) {
		return false
	}
	return says(path, ruleWord) && !says(path, armsWord) && !says(path, recordWord)
}

// specOf returns a spec that names a gate: one of the named paths, else the first in the workshop, else "".
func specOf(gate string, named []string) string {
	mentionsGate := regexp.MustCompile(regexp.QuoteMeta(filepath.Base(gate)))
	namesGate := func(path string) bool {
		if !slices.Contains(endings, filepath.Ext(path)) || !says(path, mentionsGate) || says(path, recordWord) {
			return false
		}
		spec, err := specs.Load(path)
		return err == nil && spec.Gate.Path != "" && disk.Abs(spec.Gate.Path) == gate
	}
	if i := slices.IndexFunc(named, namesGate); i >= 0 {
		return named[i]
	}
	// This only improves the advice, so a folder that cannot be read is passed over.
	for path, err := range filesUnder(workshop.Find(filepath.Dir(gate))) {
		if err == nil && namesGate(path) {
			return path
		}
	}
	return ""
}

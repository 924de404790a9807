package audit

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/verdict"
)

// Since finds each gate, lock and pilot under the paths, and each entry of their
// workshop's ledger, that existed at a git revision and was changed or removed.
// A standing gate's lock that was replaced on the record is no finding, and is returned as amended.
func Since(ref string, paths []string) (findings []Finding, amended []Amended, err error) {
	scopes := map[string][]string{} // workshop -> paths in it
	for _, path := range paths {
		path = disk.Abs(path)
		root := workshop.Find(path)
		named, _ := find(path) // a path that is gone is for git to report
		scopes[root] = slices.Concat(scopes[root], []string{path}, named)
	}
	for _, root := range slices.Sorted(maps.Keys(scopes)) {
		rev, err := git.Resolve(root, ref)
		if err != nil {
			return nil, nil, err
		}
		changed, err := rev.Changed()
		if err != nil {
			return nil, nil, err
		}
		for _, path := range changed {
			kind, how := altered(rev, path, scopes[root])
			if how == "" {
				continue
			}
			next := "restore it: " + shellquote.Join("git", "checkout", ref, "--", text.Path(path)) +
				"; or merge " + ref + " if it is newer than this branch\n"
			way := "these files are only ever added: new rules go in a new gate"
			if r, replaced := replacementAt(rev, path); replaced {
				a, err := r.onRecord()
				if err != nil {
					return nil, nil, err
				}
				if a != nil {
					amended = append(amended, *a)
					continue
				}
				way = r.wayToRecord(paths)
			}
			h := hold.Because(verdict.HeldAtGate, "the %s %s was %s since %s, and must stay as it was there",
				kind, text.Path(path), how, ref).
				Next(next + way)
			findings = append(findings, Finding{Path: path, Err: h})
		}
	}
	return findings, amended, nil
}

func within(path, dir string) bool { return filepath.IsLocal(disk.Rel(dir, path)) }

// altered says what kind of frozen file a path was, and what became of it. how is empty if all is well.
func altered(rev git.Revision, path string, scope []string) (kind, how string) {
	inLedger := within(path, filepath.Join(rev.Root, workshop.Ledger))
	inScope := slices.ContainsFunc(scope, func(named string) bool {
		return within(path, named) || path == gates.LockPath(named) || path == workshop.PilotBeside(named)
	})
	if !inLedger && !inScope {
		return "", ""
	}
	then, _ := rev.Read(path) // only a submodule cannot be read, and it is none of these
	kind = "ledger entry"
	if !inLedger {
		kind = frozenKind(rev, path, then)
	}
	if kind == "" {
		return "", ""
	}
	return kind, change(path, then)
}

// frozenKind says whether a file's content at a revision was a lock, a pilot or a gate. Otherwise it is empty.
func frozenKind(rev git.Revision, path string, content []byte) string {
	words, _ := text.Decode(content)
	ending := filepath.Ext(path)
	switch {
	case ending == ".lock" && lockWord.MatchString(words):
		return "lock"
	case ending == ".arrow" && bytes.Contains(content, []byte(arrowfile.FormatKey)):
		return "pilot"
	case !slices.Contains(endings, ending), armsWord.MatchString(words), recordWord.MatchString(words):
		return ""
	}
	lock, _ := rev.Read(gates.LockPath(path))
	if ruleWord.MatchString(words) || lockWord.Match(lock) {
		return "gate"
	}
	return ""
}

// change says what became of a file. It is empty if only the file's mode or its line ends differ.
func change(path string, then []byte) string {
	now, err := os.ReadFile(path)
	if err != nil {
		return "removed"
	}
	before, _ := text.Decode(then)
	after, err := text.Decode(now)
	sameText := err == nil && before != "" && after == before
	if sameText || bytes.Equal(now, then) {
		return ""
	}
	return "changed"
}

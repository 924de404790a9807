package recorded

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// find returns the file of the one run in a folder.
func find(dir string, sel Select) (string, error) {
	s := search{sel: sel}
	if err := s.walk(dir); err != nil {
		return "", err
	}
	// Tools leave other tables and maps beside their results.
	found := s.runs
	if len(found) == 0 {
		found = s.tables
	}
	if len(found) == 0 && len(s.others) == 1 {
		found = s.others // reading it says what is wrong with it
	}
	switch len(found) {
	case 0:
		return "", fault.At(text.Path(dir), "the folder holds no results that masterwork can read").Hint("name the file itself to see why; docs/compare.md lists the formats")
	case 1:
		return found[0], nil
	}
	for i, path := range found {
		found[i] = text.Path(path)
	}
	return "", fault.At(text.Path(dir), "the folder holds %d runs", len(found)).Hint("name one of them: %s", text.List(found, 20))
}

type search struct {
	sel                  Select
	runs, tables, others []string
}

func (s *search) walk(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") })
	for _, e := range entries {
		if !e.IsDir() && s.sort(filepath.Join(dir, e.Name())) {
			entries = slices.DeleteFunc(slices.Clone(entries), os.DirEntry.IsDir)
		}
	}
	for _, e := range entries {
		if e.IsDir() {
			if err := s.walk(filepath.Join(dir, e.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// sort puts a file in its list, and reports whether the folders beside it are
// parts of its run.
func (s *search) sort(path string) (owner bool) {
	f, err := open(path, s.sel)
	if err != nil {
		s.others = append(s.others, path)
		return false
	}
	format := f.format()
	switch name := format.name; {
	case name == plainTable || name == idMap:
		if r := newReading(f, name); format.read(r) == nil && len(r.Cells) > 0 {
			s.tables = append(s.tables, path)
		} else {
			s.others = append(s.others, path)
		}
	case !f.isPart(name):
		s.runs = append(s.runs, path)
	}
	return format.name == journeyman || format.name == ownRun
}

// isPart reports whether another file in the folder stands for this one's run.
func (f *file) isPart(format string) bool {
	switch format {
	case ownRun:
		return f.container != "" && (filepath.Base(f.path) != scoresFile || disk.Exists(filepath.Join(filepath.Dir(f.path), recordFile)))
	case lmEval:
		_, results := lmSiblings(f.path)
		return f.has("doc_id") && results != ""
	}
	return false
}

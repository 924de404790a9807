package recorded

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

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
		found = slices.DeleteFunc(slices.Clone(s.others), s.lacksRows)
	}
	if len(found) == 0 && len(s.others) == 1 {
		found = s.others // reading it says what is wrong with it
	}
	switch len(found) {
	case 0:
		return "", fault.At(text.Path(dir), "the folder holds no results that masterwork can read").
			Hint("name the file itself to see why; docs/compare.md lists the formats")
	case 1:
		return found[0], nil
	}
	for i, path := range found {
		found[i] = text.Path(path)
	}
	return "", fault.At(text.Path(dir), "the folder holds %d runs", len(found)).
		Hint("name one of them: %s", text.List(found, 20))
}

// A search sorts a folder's files into those that a known tool wrote, and others, which may be tables.
type search struct {
	sel          Select
	runs, others []string
}

func (s *search) walk(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var folders []string
	owned := false
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		switch {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir():
			folders = append(folders, path)
		case s.sort(path):
			owned = true
		}
	}
	if owned {
		return nil
	}
	for _, folder := range folders {
		if err := s.walk(folder); err != nil {
			return err
		}
	}
	return nil
}

// sort puts a file in its list, and reports whether the folders beside it are
// parts of its run.
func (s *search) sort(path string) (ownsFolders bool) {
	if slices.ContainsFunc(formats, func(f format) bool { return f.isLog != nil && f.isLog(path) }) {
		return false
	}
	f, err := open(path, s.sel)
	if err != nil {
		s.others = append(s.others, path)
		return false
	}
	format := f.format()
	switch {
	case format.tabular:
		s.others = append(s.others, path)
	case format.isPart == nil || !format.isPart(f):
		s.runs = append(s.runs, path)
	}
	return format.ownsFolders
}

// lacksRows reports whether a file fails to be a table of results.
func (s *search) lacksRows(path string) bool {
	f, err := open(path, s.sel)
	if err != nil {
		return true
	}
	format := f.format()
	r := newReading(f, format.name)
	return format.read(r) != nil || len(r.Cells) == 0
}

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
	if len(found) == 0 && s.instances > 1 {
		return "", fault.At(text.Path(dir), "the folder holds SWE-bench's reports of single instances, "+
			"which leave out any instance whose patch was empty or did not apply").
			Hint("name the run's report, MODEL.RUN_ID.json, which the harness writes beside logs/")
	}
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(s.others), s.lacksRows)
	}
	if len(found) == 0 && len(s.others) == 1 {
		found = s.others // reading it says what is wrong with it
	}
	switch len(found) {
	case 0:
		return "", fault.At(text.Path(dir), "the folder holds no results that masterwork can read").
			Hint("name the file itself to see why; docs/formats.md lists the formats")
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
	instances    int // how many of the others are SWE-bench's reports of one instance
}

func (s *search) walk(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var folders, parts []string
	ownsAll := false
	for _, e := range entries {
		switch {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir():
			folders = append(folders, e.Name())
		default:
			format := s.sort(filepath.Join(dir, e.Name()))
			ownsAll = ownsAll || format.ownsFolders
			parts = append(parts, format.ownFolders...)
		}
	}
	for _, folder := range folders {
		if ownsAll || slices.Contains(parts, folder) {
			continue
		}
		if err := s.walk(filepath.Join(dir, folder)); err != nil {
			return err
		}
	}
	return nil
}

// sort puts a file in its list, and returns its format if it has one.
func (s *search) sort(path string) format {
	if slices.ContainsFunc(formats, func(f format) bool { return f.isLog != nil && f.isLog(path) }) {
		return format{}
	}
	f, err := open(path, s.sel)
	if err != nil {
		s.others = append(s.others, path)
		return format{}
	}
	format := f.format()
	switch {
	case isSWEBenchInstance(f):
		s.instances++
		fallthrough
	case format.tabular:
		s.others = append(s.others, path)
	case format.isPart == nil || !format.isPart(f):
		s.runs = append(s.runs, path)
	}
	return format
}

// lacksRows reports whether a file fails to be a table of results.
// A packed one is not unpacked to see, since it is often a copy of another.
func (s *search) lacksRows(path string) bool {
	f, err := open(path, s.sel)
	if err != nil || f.container == packed {
		return true
	}
	format := f.format()
	r := newReading(f, format.name)
	return format.read(r) != nil || len(r.Cells) == 0
}
